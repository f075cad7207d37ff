"""Runs a quiz, test, assignment or placement check, from its sealing to its results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from yat.errors import YatError
from yat.extract.roles import split_number
from yat.home.env.point_map import Point
from yat.records import kinds
from yat.records.kinds import GrillKind, Question
from yat.rules.cards.sampling import with_cards_sampled
from yat.rules.exam.scope import chapters_named
from yat.rules.mastery import grills, reviews_due
from yat.rules.mastery.giveaways import without_giveaways
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.mastery.practice import Asked, Grill
from yat.study.exam import papers
from yat.study.grading import answers
from yat.study.lesson import Lesson
from yat.study.mastery import next_point, numbered_lists
from yat.text.patterns import regex
from yat.text.tokens import search_terms

_SEVERAL_CHAPTERS = regex(r"(?:chapters? )?\d+(?: ?(?:[-–,]|to|and) ?\d+)+")
_CANDIDATES = 6  # for each question of a grill


@dataclass(frozen=True)
class GrillResults:
    kind: GrillKind
    asked: list[Asked]
    tested_out: list[str]


def need_none_open(lesson: Lesson) -> None:
    if running := lesson.progress.practice.grill:
        raise YatError(f"Your {grills.name_of(running.kind)} is still open. Finish it, or /stop it.")


def need_room(lesson: Lesson, kind: GrillKind, count: int | None) -> None:
    need_none_open(lesson)
    if count is not None and not 1 <= count <= grills.MAX_LENGTH:
        raise YatError(f"A {grills.name_of(kind)} has from 1 to {grills.MAX_LENGTH} questions.")


def start(lesson: Lesson, kind: GrillKind, count: int | None = None, unit: str = "") -> Grill:
    need_room(lesson, kind, count)
    with lesson.library.read():
        return begin(
            lesson, kind, _placement(lesson) if kind == "placement" else _on_covered(lesson, kind, count, unit)
        )


def begin(lesson: Lesson, kind: GrillKind, picks: Sequence[grills.GrillQuestion], units: Sequence[str] = ()) -> Grill:
    units = units or [lesson.course.step_of(status.point).title for status, _ in picks]
    lesson.record(kinds.GrillStarted(grill=kind, questions=tuple(q for _, q in picks), units=tuple(units)))
    assert lesson.progress.practice.grill
    return lesson.progress.practice.grill


def start_quiz_of(lesson: Lesson, questions: Sequence[Question], unit: str, cites: Iterable[str]) -> None:
    questions = [questions[place] for place in without_giveaways(questions, len(questions), with_feedback=True)]
    lesson.record(kinds.GrillStarted(grill="quiz", questions=tuple(questions), units=(unit,) * len(questions)), cites)


def _on_covered(lesson: Lesson, kind: GrillKind, count: int | None, unit: str) -> list[grills.GrillQuestion]:
    covered = [status for status in lesson.mastery.covered() if not status.suspended]
    # The point on screen has been met, but not yet covered.
    covered = [status for status in covered if status.standing.is_explained or status.mistake]
    in_anki = (lesson.course.map.by_id[card] for card, _, _ in lesson.mastery.carried_over)
    covered += [lesson.mastery[card.id] for card in with_cards_sampled(in_anki, lesson.progress.practice)]
    if _SEVERAL_CHAPTERS.fullmatch(unit):
        named = [chapter for _, chapter in chapters_named(unit, lesson.course.chapters)]
        covered = [status for status in covered if lesson.course.step_of(status.point).chapter in named]
    else:
        covered = [status for status in covered if _is_in(lesson, status.point, unit)]
    if not covered:
        where = f" in a unit that matches {unit!r}" if unit else ""
        raise YatError(f"You have covered no point{where} yet. /placement checks what you know already.")
    return pick_from(lesson, kind, count, covered)


def _is_in(lesson: Lesson, point: Point, unit: str) -> bool:
    """By words of its unit's title, or by the number of its chapter or its section."""
    number = split_number(f"{unit.removeprefix('section ')} ")[0]
    chapter = lesson.course.step_of(point).chapter if number else None
    is_numbered = number and number in (chapter and chapter.number, split_number(point.section)[0])
    return bool(is_numbered) or unit == point.topic or set(search_terms(unit)) <= set(search_terms(point.unit))


def pick_from(
    lesson: Lesson, kind: GrillKind, count: int | None, *groups: Sequence[PointStatus]
) -> list[grills.GrillQuestion]:
    """Questions on the first group of points go before those on the next."""
    count = count or grills.LENGTHS[kind]
    found = (pick for group in groups for pick in grills.candidates(lesson.mastery, group, kind, lesson.today))
    ranked = list({pick[1].id: pick for pick in found}.values())[: count * _CANDIDATES]
    if not ranked:
        raise YatError("You have dropped every question that could be asked on that.")
    picks: list[grills.GrillQuestion] = []
    for start in range(0, len(ranked), count):  # finding a question's page is slow, so only as many as it takes
        picks += [(status, lesson.prepare(status, question)) for status, question in ranked[start : start + count]]
        places = without_giveaways([q for _, q in picks], count, with_feedback=kind not in kinds.MARKED_AT_THE_END)
        if len(places) == count:
            break
    return [picks[place] for place in places]


def _placement(lesson: Lesson) -> list[grills.GrillQuestion]:
    picks: list[grills.GrillQuestion] = []
    units = 0
    for step in next_point.steps_ahead(lesson):
        # To know two cards of a deck says nothing of the rest.
        unit = list(reviews_due.open_among(lesson.mastery, (point for point in step.points if not point.is_card)))
        found = grills.placement_questions(unit, lesson.progress, lesson.today, [q for _, q in picks], lesson.prepare)
        picks, units = picks + found, units + bool(found)
        if units == grills.PLACEMENT_UNITS:
            break
    if not picks:
        raise YatError("There is no unit left to test out of today.")
    return picks


def go_on(lesson: Lesson, *, stop: bool = False) -> Asked | GrillResults:
    """The next question to answer or to judge, or else the results."""
    grill, progress = lesson.progress.practice.grill, lesson.progress
    assert grill
    last = progress.practice.asked[grill.asked[-1]] if grill.asked else None
    was_waiting = stop and last and not (last.answer or last.graded or last.missed)  # so it is neither right nor wrong
    is_over = stop or len(grill.asked) == len(grill.questions) or grills.placement_is_over(grill, progress)
    if not (is_over or _is_being_marked(lesson, grill) or _has_lost_its_paper(lesson, grill, len(grill.asked))):
        place = len(grill.asked)
        asked = kinds.QuestionAsked(question=grill.questions[place], chapter=grill.units[place], purpose=grill.kind)
        record = lesson.record(asked, [grill.record]).id
        numbered_lists.note_listed(lesson, [*grill.asked, record])
        return progress.practice.asked[record]
    numbered_lists.note_listed(lesson, grill.asked)
    for record in grill.asked:
        handed_in = progress.practice.asked[record]
        if handed_in.stage == "handed_in" and handed_in.answer:
            answers.mark(lesson, handed_in, handed_in.answer, last_try=True)
            if progress.practice.asked[record].stage == "judging":
                return progress.practice.asked[record]
    passed = grills.tested_out(grill, progress) if grill.kind == "placement" else []
    lesson.record(kinds.GrillFinished(tested_out=tuple(passed)), [grill.record])
    put = [progress.practice.asked[record] for record in grill.asked]
    return GrillResults(grill.kind, put[:-1] if was_waiting else put, passed)


def _is_being_marked(lesson: Lesson, grill: Grill) -> bool:
    """A test that was stopped early stays stopped while the learner judges its answers."""
    asked = lesson.progress.practice.asked
    return grill.kind in kinds.MARKED_AT_THE_END and any(asked[record].graded for record in grill.asked)


def drop_if_stale(lesson: Lesson) -> None:
    grill = lesson.progress.practice.grill
    if grill and (grill.has_lapsed(lesson.today) or _has_lost_its_paper(lesson, grill, max(0, len(grill.asked) - 1))):
        go_on(lesson, stop=True)


def _has_lost_its_paper(lesson: Lesson, grill: Grill, first: int) -> bool:
    """Whether a question from that place on has been withdrawn. If so, the learner is told."""
    if is_lost := any(papers.is_withdrawn(lesson, question) for question in grill.questions[first:]):
        name = grills.name_of(grill.kind)
        lesson.notices.append(f"Your {name} has ended, since a paper that it drew on was changed or removed.")
    return is_lost
