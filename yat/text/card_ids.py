"""The id of a flashcard, which is also that of its point. It does not depend on the source that has the card."""

import unicodedata
from hashlib import sha256

from yat.text.patterns import regex

_ID = regex(r"card-[0-9a-f]{12}-\d{1,9}")


def lasting_id(note: str, number: int) -> str:
    """Of one of the cards of a note that has an id of its own. They count from 1."""
    return f"card-{sha256(note.encode()).hexdigest()[:12]}-{number}"


def id_from_wording(front: str, back: str) -> str:
    """A card and its reverse are of one note, wherever each of them stands."""
    front, back = (" ".join(unicodedata.normalize("NFC", side).split()) for side in (front, back))
    return lasting_id("\n".join(sorted((front, back))), 1 if front <= back else 2)


def is_card_id(name: str) -> bool:
    return name.startswith("card-") and bool(_ID.fullmatch(name))


def note_of(card_id: str) -> str:
    """What the cards of one note have in common: both directions of a pair, or the gaps in one text."""
    return card_id.rpartition("-")[0]
