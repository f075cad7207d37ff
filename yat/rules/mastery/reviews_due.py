"""Lists the reviews that are due, in the order that they are asked, and says whether a point is ready for its gate."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from heapq import nsmallest
from itertools import count
from math import inf
from typing import NamedTuple
from weakref import WeakKeyDictionary

from yat.home.env.point_map import Point
from yat.records.kinds import Question
from yat.rules.mastery import question_bank
from yat.rules.mastery.mastery_map import MasteryMap, PointStatus
from yat.rules.mastery.practice import Mistake
from yat.text.card_ids import is_card_id, note_of

_RETRY_GAP = 3  # other questions, between a failed gate and its next try


@dataclass(frozen=True)
class DueReview:
    status: PointStatus | None  # None for a mistake on a question that belongs to no point
    mistake: Mistake | None
    since: date

    @property
    def unit(self) -> str:
        return self.status.point.unit if self.status else ""


# A turn or a page asks many times, and a map is a view of one moment.
_DUE = WeakKeyDictionary[MasteryMap, "_Due"]()


class _Due(NamedTuple):
    day: date
    reviews: list[DueReview]
    backlog: list[tuple[float, str, date]]  # of the cards that came from Anki, each after how late it is
    resting: set[str]  # the notes of which a card was asked that day


def everything_due(mastery: MasteryMap, today: date, most: int | None = None) -> list[DueReview]:
    """Mistakes first, the latest first; then the longest overdue, mixed so that one unit does not run on.

    Cards that only Anki has asked come last, so that a backlog there holds nothing up. Of those, the least late for
    their interval come first: they can still be saved, and the rest have little more to lose.
    """
    due = _due_on(mastery, today)
    room = len(due.backlog) if most is None else most - len(due.reviews)
    backlog = (DueReview(mastery[card], None, since) for _, card, since in nsmallest(room, due.backlog))
    return [*due.reviews[:most], *backlog]


def count_due(mastery: MasteryMap, today: date) -> int:
    due = _due_on(mastery, today)
    return len(due.reviews) + len(due.backlog)


def _due_on(mastery: MasteryMap, today: date) -> _Due:
    if (known := _DUE.get(mastery)) is None or known.day != today:
        tried = mastery.progress.practice.tries.values()
        asked = (name for tries in tried if today in (tries.day, tries.skipped) for name in tries.points)
        resting = {note_of(status.point.id) for name in asked if is_card_id(name) and (status := mastery.find(name))}
        # One card of a note gives the others away, so each note has one turn a day, as in Anki.
        notes, reviews, backlog = set(resting), [], []
        for due in _everything_due(mastery, today):
            if not (due.status and due.status.point.is_card) or _takes_turn(due.status.point.id, notes):
                reviews.append(due)
        for card, since, interval in mastery.carried_over:
            if since <= today and _takes_turn(card, notes):
                is_early = mastery.progress.cards.imported[card].due != since  # for an exam, so it comes last
                backlog.append((inf if is_early else (today - since).days / max(1, interval), card, since))
        known = _DUE[mastery] = _Due(today, reviews, backlog, resting)
    return known


def _takes_turn(card: str, notes: set[str]) -> bool:
    is_first = (note := note_of(card)) not in notes
    notes.add(note)
    return is_first


def _everything_due(mastery: MasteryMap, today: date) -> list[DueReview]:
    open_mistakes = mastery.progress.practice.mistakes
    order = {key: place for place, key in enumerate(reversed(open_mistakes))}
    mistakes = [
        DueReview(None, m, m.returns_on)
        for key, m in open_mistakes.items()
        if key == m.question.id and key not in mastery.progress.practice.dropped and mastery.still_asks(m.question)
    ]
    reviews = []
    for status in mastery.covered():
        if status.mistake and not status.suspended:
            mistakes.append(DueReview(status, status.mistake, status.mistake.returns_on))
        elif (since := status.standing.next_review) and since <= today and not status.suspended:
            reviews.append(DueReview(status, None, since))
    mistakes.sort(key=lambda due: order.get(_key(due), 0))
    turns: dict[tuple[date, str], Iterator[int]] = defaultdict(count)  # units take turns, so the cap cuts them evenly
    reviews.sort(key=lambda due: (due.since, next(turns[due.since, due.unit])))
    mistakes, reviews = (
        [due for due in some if due.since <= today and not _had_its_turn(mastery, due, today)]
        for some in (mistakes, reviews)
    )
    return mistakes + reviews


def due_today(mastery: MasteryMap, today: date, cap: int, after_unit: str | None = None) -> list[DueReview]:
    """The reviews that fit under the day's `cap`. The rest keep their dates and wait."""
    waiting = everything_due(mastery, today, max(0, cap - mastery.progress.practice.reviews_on(today)))
    mixed = [due for due in waiting if due.mistake]
    waiting = waiting[len(mixed) :]
    while waiting:
        unit = mixed[-1].unit if mixed else after_unit
        mixed.append(next((due for due in waiting if due.unit != unit), waiting[0]))
        waiting.remove(mixed[-1])
    return mixed


def _key(due: DueReview) -> str:
    return (due.mistake.question.point or due.mistake.question.id) if due.mistake else ""


def _had_its_turn(mastery: MasteryMap, due: DueReview, today: date) -> bool:
    """Whether it was skipped or answered today, or only hours ago. It stays due, but is not asked again yet."""
    ids = question_bank.question_ids(due.status.point) if due.status else [_key(due)]
    tried = mastery.progress.practice.tries_by_id(ids)
    return any(today in (tries.day, tries.skipped) for tries in tried) or mastery.is_too_soon(ids, today)


def unmet(mastery: MasteryMap, status: PointStatus, waived: Collection[str]) -> list[PointStatus]:
    """Prerequisites that still stand in its way. `waived` are those that the learner has gone past."""
    required = [mastery[name] for name in status.requires if name not in waived]
    return [other for other in required if not other.standing.is_explained and not other.suspended]


def is_open(status: PointStatus) -> bool:
    """Whether the point has yet to be learned, and is not suspended."""
    return not (status.standing.is_explained or status.standing.is_carried_over or status.suspended)


def open_among(mastery: MasteryMap, points: Iterable[Point]) -> Iterator[PointStatus]:
    statuses = (mastery[point.id] for point in points if not mastery.is_carried_over(point.id))
    return filter(is_open, statuses)


def gate_now(mastery: MasteryMap, status: PointStatus, today: date, *, spaced: bool) -> Question | None:
    """The point's gate, unless it must wait: for tomorrow or, if `spaced`, until other questions have come between."""
    progress = mastery.progress
    tried = progress.practice.tries_by_id(question_bank.question_ids(status.point))
    if any(tries.skipped == today for tries in tried) or (status.mistake and status.mistake.day < today):
        return None  # an older mistake comes back under the day's cap
    if status.point.is_card and note_of(status.point.id) in _due_on(mastery, today).resting:
        return None
    question = question_bank.gate(status.point, progress, today)
    if question and spaced and (status.mistake or progress.practice.tries_of(question).day == today):
        asked_since = progress.practice.count - max((tries.last for tries in tried), default=0)
        return question if asked_since >= _RETRY_GAP else None
    return question
