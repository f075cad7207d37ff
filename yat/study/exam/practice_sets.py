"""Starts the grills that a learner aims at something: a mock exam, a section's exercises, weak topics or a chapter."""

import re
from collections.abc import Sequence

from yat.errors import YatError
from yat.extract.roles import split_number
from yat.records.kinds import GrillKind, GrillStarted, Question
from yat.rules.cards.sampling import with_cards_sampled
from yat.rules.exam import mock_exam
from yat.rules.exam.scope import chapters_named
from yat.rules.exam.weak_topics import weak_topics
from yat.rules.mastery import question_bank, reviews_due
from yat.rules.mastery.giveaways import fits
from yat.rules.mastery.grills import MAX_LENGTH, GrillQuestion, placement_questions
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.mastery.practice import Grill
from yat.rules.papers.questions import PaperQuestion
from yat.study.exam import goal, papers
from yat.study.lesson import Lesson
from yat.study.mastery import grills, next_point
from yat.study.mastery.chapters import step_named

_Pick = tuple[str, Question]  # with the unit or the topic that it counts for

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
    points = with_cards_sampled((point for step in steps for point in step.points), lesson.progress.practice)
    scope = [status for point in points if not (status := lesson.mastery[point.id]).suspended]
    count = count or mock_exam.LENGTH
    printed = papers.in_scope(lesson, steps, is_everything=not (chapters or next_point.exam_scope(lesson)))
    picks = _from_papers(lesson, [one for one in printed if papers.is_unseen(lesson, one)], count)
    own = mock_exam.mock_questions(scope, lesson.progress, count - len(picks)) if len(picks) < count else []
    for status, question in _prepared(lesson, own):
        if not papers.has_taken(lesson, question) and fits(
            question, (q for _, q in picks if q.paper), with_feedback=False
        ):
            picks.append((status.point.topic, question))
    if not (picks := picks or _from_papers(lesson, papers.unseen_first(lesson, printed)[:count], count)):
        raise YatError("No exercise of those chapters is left that you have not seen. /test asks the others again.")
    topics = [*(status.point.topic for status in scope), *(one.topic for one in printed)]
    order = {topic: at for at, topic in enumerate(dict.fromkeys(topics))}
    return _begin(lesson, "exam", sorted(picks, key=lambda pick: order[pick[0]]))


def _from_papers(lesson: Lesson, printed: Sequence[PaperQuestion], count: int) -> list[_Pick]:
    """A real paper is the best guide to the next one, so its questions go before the book's."""
    picks: list[_Pick] = []
    for one in mock_exam.spread_over_topics(printed, count):
        if len(picks) < count and fits(one.question(), (other for _, other in picks), with_feedback=False):
            picks.append((one.topic, papers.prepared(lesson, one)))
    return picks


def start_paper(lesson: Lesson, questions: Sequence[PaperQuestion]) -> Grill:
    """A paper in its own order, marked at the end. Of a long one, the questions that have been asked least."""
    grills.need_none_open(lesson)
    tries, dropped = lesson.progress.practice.tries, lesson.progress.practice.dropped
    distinct = list({one.id: one for one in questions if one.id not in dropped}.values())
    chosen = sorted(distinct, key=lambda one: tries[one.id].last if one.id in tries else 0)[:MAX_LENGTH]
    if not chosen:
        raise YatError("You have dropped every question of that paper.")
    return _begin(lesson, "exam", [(one.topic, papers.prepared(lesson, one)) for one in distinct if one in chosen])


def _begin(lesson: Lesson, kind: GrillKind, picks: Sequence[_Pick]) -> Grill:
    units, questions = zip(*picks, strict=True)
    lesson.record(GrillStarted(grill=kind, questions=questions, units=units))
    assert lesson.progress.practice.grill
    return lesson.progress.practice.grill


def start_problems(lesson: Lesson, wanted: str = "", count: int | None = None) -> Grill:
    """The exercises of a section or a chapter, by default the open question's, the unseen and the answered first."""
    grills.need_room(lesson, "quiz", count)
    last, count = lesson.progress.practice.last_question(), count or _PROBLEMS
    if printed := _paper_meant(lesson, wanted):
        chosen = papers.unseen_first(lesson, printed)[:count]
        return _begin(lesson, "quiz", [(one.topic, papers.prepared(lesson, one)) for one in chosen])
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
        if mock_exam.is_set(question) and not papers.has_taken(lesson, question)
    ]
    in_chapter = papers.in_scope(lesson, [step], is_everything=False)
    printed = [one for one in in_chapter if not section or split_number(one.topic)[1] == section]
    picks = [pick for pick in every if not section or split_number(pick[0].point.section)[1] == section]
    if not (picks or printed or wanted):
        picks, printed = every, in_chapter
    if not (picks or printed):
        others = f" Its chapter has {len(every) + len(in_chapter)}: name the chapter for those." * bool(
            every or in_chapter
        )
        raise YatError(f"yat found no exercise there that can be answered in the chat.{others} /page shows the book.")
    tries_of = lesson.progress.practice.tries_of
    picks.sort(
        key=lambda pick: (
            tries_of(pick[1]).times,
            not pick[1].keys,
            [int(n) for n in re.findall(r"\d+", pick[1].label)][::-1],  # by page, and then by number
        )
    )
    unseen = [one for one in papers.unseen_first(lesson, printed) if papers.is_unseen(lesson, one)][:count]
    picks = picks[: count - len(unseen)]
    seen = [one for one in printed if one not in unseen][: count - len(unseen) - len(picks)]
    first, later = ([papers.prepared(lesson, one) for one in some] for some in (unseen, seen))
    questions = [*first, *(question for _, question in _prepared(lesson, picks)), *later]
    return _begin(lesson, "quiz", [(step.title, question) for question in questions])


def _paper_meant(lesson: Lesson, wanted: str) -> list[PaperQuestion]:
    """The questions of the paper that it names, or of every paper if the subject has nothing else."""
    if papers.names_a_paper(lesson, wanted):
        return papers.questions_named(lesson, wanted)[0]
    return [] if wanted or lesson.course.steps else papers.in_scope(lesson, [], is_everything=True)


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
