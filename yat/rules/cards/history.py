"""Folds the changes to an env's cards and their imported history, and says what is new in a deck's history."""

from collections.abc import Callable, Sequence
from datetime import date

from yat.extract.cards.card import Schedule
from yat.records import kinds
from yat.records.kinds import CardHistory, CardsFollowed, CourseRevised
from yat.records.record import Record
from yat.rules.cards.copies import with_corrections
from yat.rules.drafting.revisions import revise, withdraw_questions
from yat.rules.mastery.outcomes import Track
from yat.rules.mastery.practice import Practice
from yat.rules.progress_part import ProgressPart
from yat.rules.scheduling.imported import Imported
from yat.text.tokens import counted, some_of

KINDS = (CardsFollowed, kinds.HistoryImported, kinds.LessonOpened)
_NAMED_SOURCES = 3


class CardState(ProgressPart):
    followed: dict[str, str] = {}  # by stem, the version of each source that has cards
    earlier_ids: dict[str, tuple[str, ...]] = {}  # of the cards that have no lasting one, and were edited
    corrections: dict[str, str] = {}  # the card that each old answer's id has become
    outdated: frozenset[str] = frozenset()  # the copies that still have one, and are not asked
    imported: dict[str, Imported] = {}
    changes: list[CardsFollowed] = []  # since a lesson last opened


def apply(cards: CardState, record: Record, practice: Practice) -> None:
    match record.data:
        case kinds.HistoryImported(cards=histories):
            for history in histories:
                _take_history(cards, practice, record, history)
        case kinds.CardsFollowed() as change:
            _take_change(cards, practice, record, change)
        case kinds.LessonOpened():
            cards.changes = []


def _take_history(cards: CardState, practice: Practice, record: Record, history: CardHistory) -> None:
    known = cards.imported.get(history.point) or Imported()
    if history.latest < known.latest:
        return
    reviews = history.reviews if history.latest > known.latest else ()  # two windows may have imported it at once
    days = {abs(day): day for day in known.days}
    for day, passed in reviews:
        days.setdefault(day.toordinal(), day.toordinal() * (1 if passed else -1))
    in_order, count = tuple(days[day] for day in sorted(days)), known.review_count + len(reviews)
    now = Imported(history.due, history.interval, in_order, count, history.latest, history.suspended)
    cards.imported[history.point] = now
    # Only a change in Anki counts, so that what the learner has chosen here since then stands.
    if now.suspended and not known.suspended:
        practice.suspended.setdefault(history.point, record.id)
    elif known.suspended and not now.suspended:
        practice.suspended.pop(history.point, None)


def _take_change(cards: CardState, practice: Practice, record: Record, change: CardsFollowed) -> None:
    cards.followed = {stem: version for stem, version in (cards.followed | change.versions).items() if version}
    cards.changes.append(change)
    cards.corrections = with_corrections(cards.corrections, change.corrections, change.earlier_ids.items())
    cards.outdated = frozenset(change.outdated)
    for name in filter(cards.imported.__contains__, change.relearn):  # it was learned there, if not here
        practice.outcomes.setdefault(name, Track())
    aliases = {name: cards.earlier_ids.get(name, ()) for name in (*change.reworded, *change.relearn, *change.gone)}
    revise(
        practice, record, CourseRevised(stem="", reworded=change.reworded, relearn=change.relearn, earlier_ids=aliases)
    )
    gone = {name for card in change.gone for name in (card, *aliases[card])}
    withdraw_questions(practice, gone)
    for name in gone:
        practice.mistakes.pop(name, None)
    for new, old in change.earlier_ids.items():
        names = (old, *cards.earlier_ids.pop(old, ()), *cards.earlier_ids.get(new, ()))
        cards.earlier_ids[new] = tuple(name for name in dict.fromkeys(names) if name != new)


def news_in(point: str, schedule: Schedule, known: Imported, day_of: Callable[[int], date]) -> CardHistory | None:
    """What a deck knows of a card that the records do not. An older export, or one with no history, knows nothing."""
    if schedule.latest < known.latest or (known.due and schedule == Schedule()):
        return None
    due = day_of(schedule.due) if schedule.due else None
    is_as_known = (due, schedule.interval, schedule.suspended) == (known.due, known.interval, known.suspended)
    if is_as_known and schedule.latest == known.latest:
        return None
    times = sorted([*((time, True) for time in schedule.passes), *((time, False) for time in schedule.misses)])
    return CardHistory(
        point=point,
        due=due,
        interval=schedule.interval,
        suspended=schedule.suspended,
        reviews=tuple((day_of(time), passed) for time, passed in times if time > known.latest),
        latest=schedule.latest,
    )


def in_words(changes: Sequence[CardsFollowed], cap: int) -> list[str]:
    """What changed, and what was carried over. `cap` is the most reviews that a day has."""

    def total(what: str) -> int:
        return sum(getattr(change, what) for change in changes)

    def listed(phrases: dict[str, int]) -> str:
        return "; ".join(f"{counted(number, 'card')} {phrase}" for phrase, number in phrases.items() if number)

    stems = list(dict.fromkeys(stem for change in changes for stem in change.versions))
    sources = ", ".join(stems) if len(stems) <= _NAMED_SOURCES else counted(len(stems), "source")
    edits = {
        "added": total("added"),
        "edited, with the history kept": total("edited"),
        "deleted": total("deleted"),
        "passed over, as this subject's own export": total("from_yat"),
    }
    lines = [f"Flashcards in {sources}: {listed(edits)}."] if any(edits.values()) else []
    outdated = list(dict.fromkeys(stem for change in changes for stem in change.outdated_in))
    if outdated and changes[-1].outdated:
        lines.append(
            f"{some_of(outdated)} still {'has' if len(outdated) == 1 else 'have'} the old answer to a card that you "
            "have corrected, so that copy is not asked. Correct it too, or write both in one file for two cards."
        )
    history = {"due when Anki had them due": total("scheduled"), "suspended": total("suspended")}
    if total("reviews") or any(history.values()):
        carried = [counted(total("reviews"), "review")] * bool(total("reviews")) + [listed(history)]
        lines.append(
            f"Carried over from Anki: {'; '.join(filter(None, carried))}. "
            "That sets when a card is asked, and its gate is still to be passed here."
        )
    if (overdue := max((change.overdue for change in changes), default=0)) > cap:
        lines.append(
            f"{overdue:,} cards are due already. A day has {counted(cap, 'review')} at most, "
            "and `reviews_per_day` in the subject's env.toml raises that."
        )
    return lines
