"""Records of the flashcards in an env's sources: how they changed, and the history that came with them."""

from datetime import date

from pydantic import Field

from yat.records.kinds.base import Data, Frozen


class CardHistory(Frozen):
    point: str
    due: date | None = None  # none for a card that is still new there
    interval: int = 0  # days
    suspended: bool = False
    reviews: tuple[tuple[date, bool], ...] = ()  # those that no earlier record has, and whether each was passed
    latest: int = 0  # the time of its last review, in milliseconds since 1970


class HistoryImported(Data):
    """What Anki knew of some cards. It tells when to ask them, and is no evidence of mastery."""

    kind = "history_imported"
    stem: str
    cards: tuple[CardHistory, ...]


class CardsFollowed(Data):
    """The sources' cards have changed. The lists name only cards that have a history, by the ids that they had."""

    kind = "cards_followed"
    versions: dict[str, str]  # the SHA-256 of each source that changed; empty if it has no cards now
    added: int = 0
    edited: int = 0
    deleted: int = 0
    from_yat: int = 0  # passed over, since this subject exported them
    reworded: tuple[str, ...] = ()
    relearn: tuple[str, ...] = ()  # their answer is another, so their gates open again
    gone: tuple[str, ...] = ()
    earlier_ids: dict[str, str] = Field(default_factory=dict)  # by the id that an edit has given a card
    corrections: dict[str, str] = Field(default_factory=dict)  # the card that an old answer's id has become
    outdated: tuple[str, ...] = ()  # all the cards that are not asked, as copies with such an answer
    outdated_in: tuple[str, ...] = ()  # the sources that were newly found to have one
    # Of the history that was imported with this change:
    reviews: int = 0
    scheduled: int = 0
    overdue: int = 0
    suspended: int = 0
