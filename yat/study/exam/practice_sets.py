"""Starts the grills that a learner aims at something: a mock exam, a section's exercises, weak topics or a chapter."""

import re
from collections.abc import Sequence

from yat.errors import YatError
from yat.extract.roles import split_number
from yat.rules.exam import mock_exam
from yat.rules.exam.scope import chapters_named
from yat.rules.exam.weak_topics import weak_topics
from yat.rules.mastery import question_bank, reviews_due
from yat.rules.mastery.grills import GrillQuestion, placement_questions
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.mastery.practice import Grill
from yat.study.exam import goal
from yat.study.lesson import Lesson
from yat.study.mastery import grills
from yat.study.mastery.chapters import step_named

_PROBLEMS = 10
_WEAKEST = 3  # topics
_TO_KNOW_A_CHAPTER = 4  # questions


def start_mock_exam(lesson: Lesson, count: int | None = None, chapters: str = "") -> Grill:
    """On the named chapters, or else on those of the goal, whether or not they have been studied."""
    grills.need_room(lesson, "exam", count)
    if chapters:
        named = [chapter for _, chapter in chapters_named(chapters, lesson.course.chapters)]
        lesson.course.draft(named)
        steps = [step for step in lesson.course.steps if step.chapter in named]
    else:
        goal.draft_scope(lesson)
        steps = goal.steps_in_scope(lesson)
    scope = [status for step in steps for point in step.points if not (status := lesson.mastery[point.id]).suspended]
    if not (picks := mock_exam.mock_questions(scope, lesson.progress, count or mock_exam.LENGTH)):
        raise YatError("No exercise of those chapters is left that you have not seen. /test asks the others again.")
    return grills.begin(lesson, "exam", _prepared(lesson, picks), [status.point.topic for status, _ in picks])


def start_problems(lesson: Lesson, wanted: str = "", count: int | None = None) -> Grill:
    """The exercises of a section or a chapter, by default the open question's, the unseen and the answered first."""
    grills.need_room(lesson, "quiz", count)
    last = lesson.progress.practice.last_question()
    here = lesson.mastery.find(last.question.point) if last and not wanted else None
    step = lesson.course.step_of(here.point) if here else step_named(lesson, wanted)
    section = split_number(here.point.section)[1] if here else ""
    if wanted:
        section = split_number(lesson.course.find(wanted, step.chapter)[2])[1]
    every = [
        (status, question)
        for point in step.points
        for status in [lesson.mastery[point.id]]
        for question in question_bank.questions_of(status.point, lesson.progress)
        if mock_exam.is_set(question)
    ]
    picks = [pick for pick in every if not section or split_number(pick[0].point.section)[1] == section]
    if not (picks := picks or every * (not wanted)):
        others = f" Its chapter has {len(every)}: name the chapter for those." * bool(every)
        raise YatError(f"yat found no exercise there that can be answered in the chat.{others} /page shows the book.")
    tries_of = lesson.progress.practice.tries_of
    picks.sort(
        key=lambda pick: (
            tries_of(pick[1]).times,
            not pick[1].keys,
            [int(n) for n in re.findall(r"\d+", pick[1].label)][::-1],  # by page, and then by number
        )
    )
    return grills.begin(lesson, "quiz", _prepared(lesson, picks[: count or _PROBLEMS]))


def start_on_weak_topics(lesson: Lesson, count: int | None = None) -> Grill:
    grills.need_room(lesson, "quiz", count)
    if not (topics := weak_topics(lesson.mastery, lesson.today)[:_WEAKEST]):
        raise YatError("Nothing stands out as weak yet. /quiz asks what you have covered, and /mock tests the rest.")
    covered = [status for topic in topics for status in topic.points if status.standing.is_explained or status.mistake]
    missed = [status for status in covered if status.mistake]
    return grills.begin(lesson, "quiz", grills.pick_from(lesson, "quiz", count, missed, covered))


def start_check_of_chapter(lesson: Lesson, wanted: str = "") -> Grill:
    """A placement on one chapter. Passing all of it marks the chapter as known."""
    grills.need_room(lesson, "placement", None)
    statuses: list[PointStatus] = [lesson.mastery[point.id] for point in step_named(lesson, wanted).points]
    unit = list(filter(reviews_due.is_open, statuses))
    with lesson.library.read():
        picks = placement_questions(unit, lesson.progress, lesson.today, [], lesson.prepare, _TO_KNOW_A_CHAPTER)
    if not picks:
        raise YatError("That chapter has nothing left to check today.")
    return grills.begin(lesson, "placement", picks)


def _prepared(lesson: Lesson, picks: Sequence[GrillQuestion]) -> list[GrillQuestion]:
    with lesson.library.read():
        return [(status, lesson.prepare(status, question)) for status, question in picks]
