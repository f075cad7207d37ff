"""Tells the model where the learner stands: the date, the plan, the open question's place on the map, its passage."""

import json
from collections.abc import Sequence
from pathlib import Path

from yat.rules.drafting.chapters import numbered
from yat.rules.mastery.practice import Asked
from yat.sources.pictures import pictures_of
from yat.sources.references import Placed, with_referenced
from yat.study.cards.pictures import pictures_on
from yat.study.grading.answers import mistake_of
from yat.study.lesson import Lesson
from yat.study.mastery import question_sources
from yat.text.tokens import shorten
from yat.tutor.turn.screen_log import with_picture_names
from yat.warehouse.library import IndexedSource

_NAMES_CHARS, _CHAPTERS_CHARS, _TITLE_CHARS = 200, 1200, 50

BlockText = tuple[str, tuple[Path, ...]]  # with its pictures


def sources_and_chapters(lesson: Lesson) -> str:
    stems = shorten(", ".join(source.stem for source in lesson.library.sources()), _NAMES_CHARS)
    titles = (f"{label} {shorten(one.title, _TITLE_CHARS)}" for label, one in numbered(lesson.course.chapters) if label)
    return "\n".join(filter(None, [stems, shorten("; ".join(titles), _CHAPTERS_CHARS)]))


def today(lesson: Lesson, *, with_sections: bool) -> str:
    spec = lesson.env.spec
    days = [day[:3] for day in spec.cadence]
    exam = {"exam": str(spec.goal_date), "chapters": spec.goal_chapters or "all", "study_days": days}
    plan = {"date": f"{lesson.today:%A} {lesson.today}", "reviews_due": len(lesson.due())}
    status = lesson.mastery.find(lesson.asked.question.point) if lesson.asked and with_sections else None
    if status and (
        sections := [point.section for point in lesson.course.step_of(status.point).points if point.section]
    ):
        plan["sections_of_this_chapter"] = shorten("; ".join(dict.fromkeys(sections)), _CHAPTERS_CHARS)
    return json.dumps(plan | (exam if spec.goal_date else {"exam": None}), ensure_ascii=False)


def place_on_map(lesson: Lesson, asked: Asked) -> str:
    """It names no later point, since a point's title is often its key."""
    if not (status := lesson.mastery.find(asked.question.point)):
        return ""
    point, step, mistake = status.point, lesson.course.step_of(status.point), mistake_of(lesson, asked)
    required = [lesson.mastery[name] for name in status.requires]
    facts = {
        "point": point.title,
        "kind": point.kind,
        "in": point.topic,
        "place": f"{[one.id for one in step.points].index(point.id) + 1} of {len(step.points)} in {step.title}",
        "asked_as": "review" if asked.review else asked.purpose,
        "builds_on": {one.point.title: one.standing.state for one in required},
        "missed_before_with": mistake and mistake.opened < lesson.today and mistake.answer,
        "their_correction": mistake and mistake.correction,
    }
    return json.dumps({name: value for name, value in facts.items() if value}, ensure_ascii=False)


def passage_of(lesson: Lesson, asked: Asked) -> list[BlockText]:
    """The passages that teach the question, with their figures and its own."""
    question = asked.question
    if not question.citation or not lesson.course.is_current(question.citation):
        return []
    stem, on_card = pictures_on(lesson, question, back=False)
    if on_card:
        return texts_of(lesson, lesson.library.source(stem), on_card)
    stem = question.citation.stem
    with lesson.library.read():
        read = [placed for one in question_sources.reading_for(lesson.course, question) for placed in one.placed()]
        blocks = [*with_referenced(lesson.library, stem, read), *question_sources.figures_of(lesson.course, question)]
        return texts_of(lesson, lesson.library.source(stem), blocks)


def texts_of(lesson: Lesson, source: IndexedSource, blocks: Sequence[Placed]) -> list[BlockText]:
    """Without the book's answers, which no model is shown."""
    shown = [placed for placed in blocks if placed[1].purpose != "answer"]
    files = map(tuple, pictures_of(lesson.learner.home, lesson.env.name, source, shown))
    pairs = zip(shown, files, strict=True)
    return list(dict.fromkeys((with_picture_names(b.text.strip(), some, b.alt), some) for (_, b), some in pairs))
