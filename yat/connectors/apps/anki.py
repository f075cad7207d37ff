"""Writes flashcards as an Anki deck. Each note has a lasting id, so a second import updates it and adds no copy."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from itertools import count
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from yat.connectors.apps.anki_html import as_html, as_text

# Anki ties each note to its type's id and fields. Changing either would strand every earlier import.
_NOTE_TYPE, _FIELDS = 1_749_210_388, ("Front", "Back", "Extra", "Location")
_FRONT = '<div>{{Front}}</div><p class="aside">{{Location}}</p>'  # a question may speak of "that page"
_BACK = '{{FrontSide}}<hr id="answer"><div>{{Back}}</div><div class="aside">{{Extra}}</div>'
_CSS = """.card { font: 20px/1.4 sans-serif; text-align: left; white-space: pre-wrap }
.aside { font-size: 15px; opacity: .7; margin-top: 1em }"""


@dataclass(frozen=True)
class Card:
    """One flashcard. Its texts are Markdown."""

    id: str  # within its env, for good
    front: str
    back: str
    extra: Sequence[str]
    location: str
    kind: str
    is_keyed: bool = False  # the back is a key, and no explanation


def write_package(path: Path, decks: Mapping[str, Sequence[Card]], now: datetime, mark: bytes) -> None:
    """`decks` is by env. `mark` is for `has_mark` to find, and Anki does not read it."""
    import genanki

    templates = [{"name": "Card", "qfmt": _FRONT, "afmt": _BACK}]
    model = genanki.Model(_NOTE_TYPE, "yat", [{"name": name} for name in _FIELDS], templates, css=_CSS)
    package = genanki.Package([])
    for env, cards in decks.items():
        deck = genanki.Deck(int(sha256(env.encode()).hexdigest()[:10], 16) + 2, f"yat::{env}")
        for place, card in enumerate(cards):
            fields = [
                as_html(card.front),
                as_html(card.back, is_key=card.is_keyed),
                "<br><br>".join(map(as_html, card.extra)),
                as_text(card.location),
            ]
            guid = genanki.guid_for("yat", env, card.id)
            deck.add_note(genanki.Note(model, fields, tags=[f"yat::{card.kind}"], guid=guid, due=place))
        package.decks.append(deck)
    # genanki's own writer would leave a copy of the notes in the temporary folder.
    with closing(sqlite3.connect(":memory:")) as database, ZipFile(path, "w", ZIP_DEFLATED) as archive:
        package.write_to_db(database.cursor(), now.timestamp(), count(int(now.timestamp() * 1000)))
        database.commit()
        archive.writestr("collection.anki2", database.serialize())
        archive.writestr("media", "{}")
        archive.comment = mark


def has_mark(path: Path, mark: bytes) -> bool:
    try:
        with ZipFile(path) as archive:
            return archive.comment == mark
    except (BadZipFile, OSError):
        return False
