"""Records how the cards in an env's sources have changed, and imports the history that they bring."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cache

from yat.errors import YatError
from yat.extract.cards.card import Card
from yat.home.settings import Clock
from yat.records.kinds import CardHistory, CardsFollowed, Data, HistoryImported
from yat.rules.cards.copies import corrections_in, outdated_in, with_corrections
from yat.rules.cards.edits import edits_between, has_another_answer
from yat.rules.cards.history import news_in
from yat.rules.cards.points import PlacedCard
from yat.rules.progress import Progress
from yat.rules.scheduling.imported import Imported
from yat.study.drafting.course import Course

_CARDS_TO_A_RECORD = 1000
_QUARTER_HOUR = 15 * 60 * 1000  # milliseconds; every time zone's day ends on one


def follow_cards(
    course: Course, progress: Progress, clock: Clock, record: Callable[[Data], object]
) -> list[CardsFollowed]:
    """Does nothing unless a source's cards have changed. Returns the record of the change."""
    course.leave_out(progress.cards.outdated)
    with course.library.read():
        if not (versions := _changed_versions(course, progress)):
            return []
        course.refresh()
        placed = course.library.cards()
    on_map = course.map.by_id
    echoes = {one.card.id for one in placed if one.card.is_from_yat and one.card.id not in on_map}
    placed = [one for one in placed if one.card.id not in echoes]
    change = _change(course, progress, placed, versions) | {"from_yat": len(echoes)}
    news = _new_history([one for one in placed if one.stem in versions], progress, clock)
    for stem, some in news.items():
        for start in range(0, len(some), _CARDS_TO_A_RECORD):
            record(HistoryImported(stem=stem, cards=tuple(some[start : start + _CARDS_TO_A_RECORD])))
    every, today = [history for some in news.values() for history in some], clock.today()
    dues = [history.due for history in every if history.due and not history.suspended]
    carried = {
        "reviews": sum(len(history.reviews) for history in every),
        "scheduled": len(dues),
        "overdue": sum(due <= today for due in dues),
        "suspended": sum(history.suspended for history in every),
    }
    # It comes last, so that a crash leaves the rest to be done again.
    record(followed := CardsFollowed.model_validate(change | carried | {"versions": versions}))
    course.leave_out(frozenset(followed.outdated))
    return [followed]


def _changed_versions(course: Course, progress: Progress) -> dict[str, str]:
    """A library that is behind the records is not followed, or two processes would take turns to undo each other."""
    now, followed, recorded = course.library.card_versions(), progress.cards.followed, progress.course
    changed = {stem: now.get(stem, "") for stem in sorted({*now, *followed}) if now.get(stem) != followed.get(stem)}
    read = {source.stem: source.sha256 for source in course.library.sources()} if changed else {}

    def is_as_recorded(stem: str) -> bool:
        if source := recorded.sources.get(stem):
            return read.get(stem) == source.sha256
        return (stem in read) != bool(recorded.versions(stem))  # a file that no run has seen yet, or a removed one

    return {stem: version for stem, version in changed.items() if is_as_recorded(stem)}


def _change(
    course: Course, progress: Progress, placed: Sequence[PlacedCard], stems: Collection[str]
) -> dict[str, object]:
    practice, cards = progress.practice, progress.cards
    now, earlier = defaultdict[str, dict[str, Card]](dict), dict(_earlier_cards(course, progress, stems))
    for one in placed:
        now[one.stem][one.card.id] = one.card
    corrections = corrections_in(earlier, now)
    outdated = outdated_in(now, with_corrections(cards.corrections, corrections), cards.outdated)
    before = _latest([*(some for stem, some in now.items() if stem not in stems), *earlier.values()], cards.outdated)
    after = _latest(now.values(), outdated)
    added, edited, deleted = edits_between({n: c for n, c in before.items() if n in after or not c.is_from_yat}, after)
    corrected, gone = {*cards.corrections.values()}, {card.id for card in deleted}
    untold = [
        some for name, some in outdated.items() if name not in cards.outdated or cards.corrections.get(name) in gone
    ]
    grilled = {question.point for question in practice.grill.questions} if practice.grill else set()

    def was_asked(card: Card) -> bool:
        return any(
            name in practice.outcomes or name in grilled for name in (card.id, *cards.earlier_ids.get(card.id, ()))
        )

    def has_history(card: Card) -> bool:
        return was_asked(card) or any(
            card.id in some for some in (practice.suspended, cards.imported, cards.earlier_ids, corrected)
        )

    def is_learned_in_anki(old: Card, new: Card) -> bool:
        """As it was. A review there since the edit has taken the new answer into account."""
        known = cards.imported.get(old.id)
        return bool(known and known.due and new.schedule.latest <= max(known.latest, 1000 * new.edited))

    changed = {
        old.id: has_another_answer(old, new) for old, new in edited if was_asked(old) or is_learned_in_anki(old, new)
    }
    return {
        "added": len(added),
        "edited": len(edited),
        "deleted": len(deleted),
        "reworded": [name for name, is_another in changed.items() if not is_another],
        "relearn": [name for name, is_another in changed.items() if is_another],
        "gone": [card.id for card in deleted if was_asked(card)],
        "earlier_ids": {new.id: old.id for old, new in edited if old.id != new.id and has_history(old)},
        "corrections": corrections,
        "outdated": list(outdated),
        "outdated_in": sorted({stem for some in untold for stem in some}),
    }


def _latest(sources: Iterable[dict[str, Card]], outdated: Collection[str]) -> dict[str, Card]:
    """Of a card that several sources have, the copy that was edited last."""
    found: dict[str, Card] = {}
    for name, card in (pair for some in sources for pair in some.items()):
        if name not in outdated and (name not in found or card.edited > found[name].edited):
            found[name] = card
    return found


def _earlier_cards(course: Course, progress: Progress, stems: Collection[str]) -> Iterator[tuple[str, dict[str, Card]]]:
    for stem in filter(progress.cards.followed.__contains__, stems):
        with suppress(YatError):  # its copy is gone, so that all of its cards look new
            yield stem, {card.id: card for card in course.library.version(stem, progress.cards.followed[stem]).cards}


def _new_history(placed: Sequence[PlacedCard], progress: Progress, clock: Clock) -> dict[str, list[CardHistory]]:
    @cache
    def day_of_quarter(quarter: int) -> date:
        return clock.day(datetime.fromtimestamp(quarter * _QUARTER_HOUR / 1000, UTC))

    def day_of(time: int) -> date:
        return day_of_quarter(time // _QUARTER_HOUR)

    latest = {
        one.card.id: one for one in sorted(placed, key=lambda one: (one.card.schedule.latest, one.card.schedule.due))
    }
    news, known = defaultdict[str, list[CardHistory]](list), progress.cards.imported
    for name, one in latest.items():
        if history := news_in(name, one.card.schedule, known.get(name) or Imported(), day_of):
            news[one.stem].append(history)
    return news
