"""Picks the questions of a grill, and says which units a placement check has shown to be known."""

from collections.abc import Callable, Sequence
from datetime import date

from yat.records.kinds import GrillKind, Question
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery import question_bank
from yat.rules.mastery.giveaways import fits
from yat.rules.mastery.mastery_map import MasteryMap, PointStatus
from yat.rules.mastery.practice import Grill
from yat.rules.progress import Progress

LENGTHS: dict[GrillKind, int] = {"quiz": 5, "test": 10, "assignment": 3}
MAX_LENGTH = 30
PLACEMENT_UNITS = 6
_PER_UNIT = 2

GrillQuestion = tuple[PointStatus, Question]


def name_of(kind: str) -> str:
    return "mock exam" if kind == "exam" else kind


def candidates(
    mastery: MasteryMap, covered: Sequence[PointStatus], kind: GrillKind, today: date
) -> list[GrillQuestion]:
    """The questions that a grill may ask: unasked ones first, spread over the points, then those asked longest ago."""
    tries_of, ranked = mastery.progress.practice.tries_of, []
    for status in covered:
        questions = [q for q in _questions(mastery, status, kind) if q.id not in mastery.progress.practice.dropped]
        questions.sort(key=lambda question: tries_of(question).last)
        for turn, question in enumerate(questions):
            tries = tries_of(question)
            is_thin = kind == "assignment" and status.point.kind == "fact"
            rank = (bool(tries.last), is_thin, tries.helped == today, turn, not status.mistake, tries.last, question.id)
            ranked.append((rank, status, question))
    return [(status, question) for _, status, question in sorted(ranked, key=lambda item: item[0])]


def _questions(mastery: MasteryMap, status: PointStatus, kind: GrillKind) -> list[Question]:
    point = status.point
    if point.is_card:
        return [] if kind == "assignment" else question_bank.keyed(point)
    if kind == "assignment":
        exercises = [q for q in question_bank.keyed(point) if question_bank.is_exercise(q) and not q.options]
        return exercises or [question_bank.meaning(point) or question_bank.explanation(point)]
    siblings = [other for other in mastery.map.without_cards if other.unit == point.unit and other.kind == "fact"]
    siblings = [other for other in siblings if not mastery[other.id].suspended]  # its text may have been struck out
    questions = question_bank.keyed(point) or [question_bank.explanation(point)]
    return [*questions, *filter(None, [question_bank.choice(point, siblings)])]


def placement_questions(
    unit: Sequence[PointStatus],
    progress: Progress,
    today: date,
    earlier: Sequence[Question],
    prepare: Callable[[PointStatus, Question], Question],
    count: int = _PER_UNIT,
) -> list[GrillQuestion]:
    """Gates that stand for a unit, spread over it up to near its end. Those that rules can grade are preferred.

    Where one would give an answer away, or has had its own given away by an `earlier` one, its neighbour stands in.
    """
    gates = [(status, gate) for status in unit if (gate := question_bank.gate(status.point, progress, today))]
    keyed = [(status, gate) for status, gate in gates if gate.keys and not form_of(gate).in_own_words]
    gates = keyed if len(keyed) >= count else gates
    picks: dict[int, GrillQuestion] = {}
    for wanted in sorted({len(gates) * 4 * n // (5 * count) for n in range(1, count + 1)}):
        for _, place in sorted((abs(place - wanted), place) for place in range(len(gates)) if place not in picks):
            status, question = gates[place][0], prepare(*gates[place])
            if fits(question, [*earlier, *(picked for _, picked in picks.values())], with_feedback=True):
                picks[place] = status, question
                break
    return list(picks.values())


def tested_out(grill: Grill, progress: Progress) -> list[str]:
    passed = [progress.practice.asked[record].earned for record in grill.asked]
    passed += [False] * (len(grill.questions) - len(passed))
    failed = {unit for unit, has_passed in zip(grill.units, passed, strict=False) if not has_passed}
    return [unit for unit in dict.fromkeys(grill.units) if unit not in failed]


def placement_is_over(grill: Grill, progress: Progress) -> bool:
    """A placement stops at its first question that is not passed: the rest of the book builds on that unit."""
    return grill.kind == "placement" and not all(progress.practice.asked[record].earned for record in grill.asked)
