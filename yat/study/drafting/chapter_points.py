"""Drafts chapters ahead of the lessons: by the model if there is one, and otherwise from the outline."""

import json
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Annotated

from pydantic import Field

from yat.extract.document import parse_location
from yat.extract.quotes import MAX_PHRASE_CHARS, find_phrase
from yat.home.edited_files import Words
from yat.home.env.point_map import Point, PointKind, ShortQuestion, WrittenIdea, WrittenQuestion
from yat.home.harness.prompts import prompt_version
from yat.model.request import Deferred, Json, ModelError, is_general
from yat.records import kinds
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.passages import Passage
from yat.rules.drafting.point_drafts import free_id, taken_ids
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import violations
from yat.rules.mastery.question_bank import identity
from yat.rules.mastery.roadmap import RoadmapStep, step_at
from yat.study.mastery import next_point
from yat.study.model_calls.retry_limit import gives_up
from yat.study.model_calls.structured import structured
from yat.study.study import Study

_PAGES_AHEAD = 500  # that a flow drafts from the outline
AHEAD = 2  # chapters that a model drafts unasked: each costs money, and the learner may never get further
_PART_CHARS = 14_000  # of source to a call, so that the reply fits its length limit
_EARLIER = 80


class ModelsQuestion(ShortQuestion):
    """A model may not pass its question off as one of the book's."""

    answers: tuple[Annotated[Words, Field(min_length=1)], ...] = Field(min_length=1)

    def as_written(self) -> WrittenQuestion:
        return WrittenQuestion(**dict(self))


class DraftedPoint(kinds.Frozen):
    title: str = Field(min_length=1, max_length=200)
    kind: PointKind
    quote: str = Field(min_length=1, max_length=MAX_PHRASE_CHARS)
    requires: list[str] = Field(default=[])
    ideas: list[WrittenIdea] = Field(default=[], max_length=4)
    questions: list[ModelsQuestion] = Field(default=[])
    example: str = ""


class Draft(kinds.Frozen):
    points: list[DraftedPoint]


def draft_ahead(study: Study, *, everything: bool = False, unasked: bool = False) -> list[dict[str, str]]:
    """Returns each chapter that it drafted, and by what. If the server fails, the rest wait for another day.

    A flow drafts `unasked`, and does not pay again for a text whose draft was refused, cut off or unverifiable.
    """
    course = study.course
    if not study.client:
        chapters = _within_reach(study) if unasked else course.undrafted()
        course.draft(chapters)
        return [{"unit": chapter.title, "by": "outline"} for chapter in chapters]
    done, is_waiting = [], False
    for chapter in _wanted(study, everything):
        step = next(step for step in course.steps if step.chapter == chapter)
        texts = (block.text for passage in course.passages(chapter) for _, block in passage.pieces)
        attempt = identity(*texts, chapter.title, prompt_version(), study.client.name)
        if unasked and attempt in study.progress.model_calls.replies:
            continue
        try:
            points = _by_model(study, step, chapter)
        except Deferred:
            is_waiting = True
            continue
        except ModelError as error:
            study.notices.append(f"“{chapter.title}” was not drafted. {error} A lesson drafts it from the outline.")
            if gives_up(study, error, attempt):
                study.record(kinds.ModelAnswered(purpose="map", key=attempt, text=""))
            elif is_general(error):
                break
            continue
        if is_waiting:  # chapters go in in order, since a point may require one of an earlier chapter
            continue
        by = study.client.name if points else "outline"
        points = _with_authors_points(study, step, chapter, points) if points else points
        if not step.drafted:
            course.draft([chapter], points, by)
        elif not points or not course.redraft(step, points, by):
            continue
        done.append({"unit": chapter.title, "by": by})
    return done


def _within_reach(study: Study) -> list[Chapter]:
    """The chapters that a flow drafts: an ordinary book, but not a library, whose map would slow each lesson."""
    steps = [step for step in study.course.steps if step.chapter]
    start = steps.index(here) if (here := step_at(steps, study.progress.course.place)) else 0
    chapters, pages = [], 0
    for step in steps[start:] + steps[:start]:
        if step.chapter and pages < _PAGES_AHEAD and not _is_begun(study, step):
            pages += len(step.chapter.pages) * (not step.drafted or bool(step.points))
            chapters += [step.chapter] * (not step.drafted)
    return sorted(chapters, key=study.course.chapters.index)


def _wanted(study: Study, everything: bool) -> list[Chapter]:
    steps = [step for step in study.course.steps if everything or not next_point.is_passed_over(study, step)]
    if not everything and (here := step_at(steps, study.progress.course.place)):
        steps = steps[steps.index(here) :]
    untouched = [step for step in steps if not step.drafted or (step.points and not _is_begun(study, step))]
    return [
        step.chapter
        for step in untouched[: None if everything else AHEAD]
        if step.chapter and (not step.drafted or study.course.outline_mark(step))
    ]


def _is_begun(study: Study, step: RoadmapStep) -> bool:
    named = {note.point for note in study.progress.notebook.kept} | study.progress.practice.suspended.keys()
    return any(study.mastery[point.id].standing.state != "new" or point.id in named for point in step.points)


def _by_model(study: Study, step: RoadmapStep, chapter: Chapter) -> list[Point]:
    steps, points = study.course.steps, list[Point]()
    known = [point for earlier in steps[: steps.index(step)] for point in earlier.points]
    others = [point for other in steps if other is not step for point in other.points]
    taken = taken_ids(others)
    deferred = None
    for part in _parts(study.course.passages(chapter)):
        task = {
            "chapter": chapter.title,
            "earlier_points": [point.title for point in (known + points)[-_EARLIER:]],
            "passages": [{"section": p.section, "text": "\n\n".join(b.text for b in p.paragraphs())} for p in part],
        }
        try:
            reply = _reply(study, task, part)
        except Deferred as error:  # the other parts join the same batch
            deferred = error
            continue
        for drafted in reply.points:
            if (page := _page_of(drafted.quote, part)) and _has_a_gate(drafted):
                # Only earlier points can be required, so no draft can make a circle.
                earlier = {point.title.casefold(): point.id for point in known + points}
                written = [question.as_written() for question in drafted.questions]
                points.append(
                    Point(
                        id=free_id(drafted.title, taken),
                        title=drafted.title,
                        unit=chapter.title,
                        kind=drafted.kind,
                        requires=tuple(earlier[t.casefold()] for t in drafted.requires if t.casefold() in earlier),
                        location=chapter.source.location(page),
                        quote=drafted.quote,
                        example=drafted.example if _keeps_keys(drafted.example, written) else "",
                        ideas=tuple(drafted.ideas),
                        questions=tuple(without_leaks(q).model_copy(update={"quote": ""}) for q in written),
                    )
                )
    if deferred:
        raise deferred
    return points


def _with_authors_points(study: Study, step: RoadmapStep, chapter: Chapter, points: list[Point]) -> list[Point]:
    """The outline's points that hold the book's exercises stay beside the model's, each after those of its page."""
    others = [point for other in study.course.steps if other is not step for point in other.points]
    outline = study.course.from_outline(chapter, [*others, *points])
    kept = [point for point in outline if any(question.label for question in point.questions)]
    ids = {point.id for point in (*others, *points, *kept)}
    merged = list(points)
    for point in kept:
        page = parse_location(point.location)[2]
        place = next((n for n, p in enumerate(merged) if parse_location(p.location)[2] > page), len(merged))
        merged.insert(place, point.model_copy(update={"requires": tuple(n for n in point.requires if n in ids)}))
    return merged


def _reply(study: Study, task: Json, part: Sequence[Passage]) -> Draft:
    assert study.client
    key = sha256(json.dumps([task, prompt_version(), study.client.name]).encode()).hexdigest()

    def fault_in(draft: Draft) -> str | None:
        lost = [point.title for point in draft.points if not _page_of(point.quote, part) or not _has_a_gate(point)]
        return f"no gate, or no such quote: {', '.join(lost)}" if len(lost) > len(draft.points) / 4 else None

    if key not in study.progress.model_calls.replies:
        # The earlier points change as a batch's other replies go in, and that must not make this a new request.
        name = json.dumps([task["chapter"], task["passages"]])
        text = structured(study, "map", task, Draft, fault_in, identity=name).model_dump_json()
        study.record(kinds.ModelAnswered(purpose="map", key=key, text=text))
    return Draft.model_validate_json(study.progress.model_calls.replies[key])


def _parts(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    part, size = list[Passage](), 0
    for passage in passages:
        if size > _PART_CHARS:
            yield part
            part, size = [], 0
        part.append(passage)
        size += sum(len(block.text) for _, block in passage.pieces)
    if part:
        yield part


def _page_of(words: str, part: Sequence[Passage]) -> int | None:
    return next((page.number for p in part for page, block in p.pieces if find_phrase(block.text, words)), None)


def _has_a_gate(point: DraftedPoint) -> bool:
    return bool(point.ideas if point.kind == "concept" else point.questions)


def _keeps_keys(text: str, questions: Sequence[WrittenQuestion]) -> bool:
    """Whether the text gives no key away. The engine shows a drafted hint as its own, so it is guarded here."""
    return not any(violations(text, GuardContext(keys=q.answers, history=[("tutor", q.ask)])) for q in questions)


def without_leaks(question: WrittenQuestion) -> WrittenQuestion:
    hints = tuple(hint for hint in question.hints if _keeps_keys(hint, [question]))
    return question.model_copy(update={"hints": hints})
