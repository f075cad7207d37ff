"""Lists the reviews that are due, in the order that they are asked, and says whether a point is ready for its gate."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import count
from weakref import WeakKeyDictionary

from yat.records.kinds import Question
from yat.rules.mastery import question_bank
from yat.rules.mastery.mastery_map import MasteryMap, PointStatus
from yat.rules.mastery.practice import Mistake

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
_DUE = WeakKeyDictionary[MasteryMap, tuple[date, list[DueReview]]]()


def everything_due(mastery: MasteryMap, today: date) -> list[DueReview]:
    """Mistakes first, the latest first; then the longest overdue, mixed so that one unit does not run on."""
    if (known := _DUE.get(mastery)) is None or known[0] != today:
        known = _DUE[mastery] = today, _everything_due(mastery, today)
    return list(known[1])


def _everything_due(mastery: MasteryMap, today: date) -> list[DueReview]:
    open_mistakes = mastery.progress.practice.mistakes
    order = {key: place for place, key in enumerate(reversed(open_mistakes))}
    mistakes = [
        DueReview(None, m, m.returns_on)
        for key, m in open_mistakes.items()
        if key == m.question.id and key not in mastery.progress.practice.dropped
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
    waiting = everything_due(mastery, today)[: max(0, cap - mastery.progress.practice.reviews_on(today))]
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
    """Whether the point has yet to pass its gate, and is not suspended."""
    return not status.standing.is_explained and not status.suspended


def gate_now(mastery: MasteryMap, status: PointStatus, today: date, *, spaced: bool) -> Question | None:
    """The point's gate, unless it must wait: for tomorrow or, if `spaced`, until other questions have come between."""
    progress = mastery.progress
    tried = progress.practice.tries_by_id(question_bank.question_ids(status.point))
    if any(tries.skipped == today for tries in tried) or (status.mistake and status.mistake.day < today):
        return None  # an older mistake comes back under the day's cap
    question = question_bank.gate(status.point, progress, today)
    if question and spaced and (status.mistake or progress.practice.tries_of(question).day == today):
        asked_since = progress.practice.count - max((tries.last for tries in tried), default=0)
        return question if asked_since >= _RETRY_GAP else None
    return question
