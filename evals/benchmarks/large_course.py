"""Makes a home with one subject of 2,000 points and five years of lessons. docs/measurements.md has the method."""

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from long_history import DAYS, add_nights
from timing import YAT, timed

from yat.home.env.env_file import load_env, set_keys
from yat.home.env.point_map import Point, WrittenIdea, WrittenQuestion, append_drafts
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.records import kinds
from yat.records.journal import Journal, new_id
from yat.rules.mastery import question_bank
from yat.study.learner import Learner
from yat.study.memory.notebook import Notebook
from yat.study.study import Study

ENV, POINTS = "course", 2000
_CHAPTERS, _SECTIONS, _TERMS = 50, 8, 4  # and one idea to explain in each section
_UNBEGUN, _REVIEWS_A_DAY, _MISSES = 40, 12, 0.15
_GAPS = (1, 4, 15, 60, 200, 500)  # days between a point's reviews


def large_course(root: Path) -> Home:
    """It has an exam ahead, and reviews that are due today."""
    home, dice = Home(root), random.Random(0)
    book, sections = root.with_name("course.md"), list(_sections(dice))
    lines = ["# A long course"]
    for number, (unit, title, sentences) in enumerate(sections):
        lines += [f"## {unit}"] * (number % _SECTIONS == 0) + [f"### {title}", " ".join(sentences.values())]
    book.write_text("\n\n".join(lines), encoding="utf-8")
    timed(YAT, "add", book, "--home", root)
    study = Study(Learner.load(home), load_env(home, ENV))
    places = {section.title: f"course:s{section.page}" for section in study.library.sections("course")}
    points = [point for section in sections for point in _points(*section, places[section[1]])]
    drafts = [
        (study.course.mark(c, "outline"), [p for p in points if p.unit == c.title]) for c in study.course.chapters
    ]
    append_drafts(study.env, lambda _: drafts)
    _take_lessons(home, points[:-_UNBEGUN], dice)
    add_nights(home)
    notebook = Notebook(Study(Learner.load(home), study.env))
    for status, _ in notebook.pending()[:-3]:
        notebook.settle(status, keep=True)
    set_keys(study.env.folder, {"goal_date": datetime.now(UTC).date() + timedelta(30)})
    return home


def _sections(dice: random.Random) -> Iterator[tuple[str, str, dict[str, str]]]:
    """Each with its chapter's title, its own, and a sentence for each of its terms. The words are made up."""

    def words(count: int) -> str:
        return " ".join(
            "".join(dice.choice("bdfgklmnprtvz") + dice.choice("aeiou") for _ in range(4)) for _ in range(count)
        )

    for unit in (words(2).title() for _ in range(_CHAPTERS)):
        for _ in range(_SECTIONS):
            yield unit, words(2).title(), {term: f"A {term} is a {words(7)}." for term in words(_TERMS).split()}


def _points(unit: str, title: str, sentences: dict[str, str], where: str) -> Iterator[Point]:
    place = {"unit": unit, "section": title, "location": where}
    for term, sentence in sentences.items():
        question = WrittenQuestion(ask=f"Which term fills the gap?\n{sentence.replace(term, '_____')}", answers=(term,))
        yield Point.model_validate(
            place | {"id": term, "title": term, "kind": "fact", "quote": sentence, "questions": [question]}
        )
    ideas = [WrittenIdea(about="what it is", says=sentence)]
    name = title.lower().replace(" ", "-")
    yield Point.model_validate(
        place | {"id": name, "title": title, "quote": sentence, "requires": list(sentences), "ideas": ideas}
    )


def _take_lessons(home: Home, points: list[Point], dice: random.Random) -> None:
    """Writes the records that a lesson would, since five years of real turns on this map would take an hour."""
    due: dict[int, tuple[int, int]] = {}  # by point, the day of its review and the number of its passes
    for day in range(DAYS):
        clock = Clock(datetime.now(UTC) - timedelta(DAYS - day))
        journal = Journal(home.tracker, clock, "lesson", new_id())
        journal.append(kinds.LessonOpened(), env=ENV)
        reviews = sorted((n for n, (since, _) in due.items() if since <= day), key=due.__getitem__)[:_REVIEWS_A_DAY]
        for number in [*reviews, *range(len(due), len(points) * (day + 1) // DAYS)]:
            point, is_review = points[number], number in due
            is_right = not is_review or dice.random() > _MISSES
            question = next(iter(question_bank.keyed(point)), None) or question_bank.explanation(point)
            asking = kinds.QuestionAsked(
                question=question, chapter=point.unit, review=is_review, purpose="review" if is_review else "gate"
            )
            asked = journal.append(asking, env=ENV)
            answer = next(iter(question.keys), f"In my own words, it comes down to {point.requires}.")
            said = journal.append(kinds.LearnerSaid(text=answer if is_right else "no idea"), env=ENV, cites=[asked.id])
            verdict = (kinds.AnswerGraded if is_review else kinds.GateJudged)(
                question_id=question.id,
                verdict="correct" if is_right else "wrong",
                grader=kinds.RULES if question.keys else kinds.LEARNER,
            )
            journal.append(verdict, env=ENV, cites=[asked.id, said.id])
            passes = due[number][1] + 1 if is_review and is_right else 0
            due[number] = day + _GAPS[min(passes, len(_GAPS) - 1)], passes
        journal.append(kinds.LessonClosed(), env=ENV)
