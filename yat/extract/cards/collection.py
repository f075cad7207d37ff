"""Reads the note types, decks, cards and reviews in an Anki collection, in its old schema or its new one."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from yat.errors import YatError
from yat.extract.cards.card import MAX_CARDS, Schedule
from yat.extract.cards.package import fields_in
from yat.extract.cards.templates import Template

_DAY = 86_400
_LAST_MOMENT = 7_258_118_400  # of the year 2199; a later one is a slip of the clock
_FIRST_MOMENT = 1_000_000_000  # a `due` above this is a time, and one below it a count of days
_LONGEST_INTERVAL = 36_500
_NEW, _SUSPENDED = 0, -1  # a card's type, and its queue
_AGAIN = 1  # of the four buttons
_HIDDEN_CLASS = re.compile(r"(?:^|\})\s*([.#][A-Za-z_][\w-]*)\s*\{[^{}]*display\s*:\s*none")

# New cards come in the order that Anki would show them. A filtered deck only borrows a card.
_CARDS = """
    SELECT cards.id, guid, mid, flds, notes.mod, ord, coalesce(nullif(odid, 0), did), type, queue, ivl,
        CASE WHEN odid AND odue THEN odue ELSE due END AS day
    FROM cards JOIN notes ON notes.id = nid ORDER BY type = 0, CASE type WHEN 0 THEN day END, nid, ord"""
# An entry with no button is a change by hand. One of type 3 with no ease is cramming, which Anki does not count.
_REVIEWS = """SELECT cid, id, ease FROM revlog
              WHERE ease BETWEEN 1 AND 4 AND NOT (type = 3 AND factor = 0) AND id BETWEEN ? AND ? ORDER BY id"""


class NoteType(NamedTuple):
    name: str
    is_cloze: bool
    fields: list[str]
    templates: dict[int, Template]
    hidden: str  # a CSS selector


class AnkiCard(NamedTuple):
    guid: str
    number: int  # among its note's, from 1
    note_type: NoteType | None
    fields: dict[str, str]
    deck: tuple[str, ...]
    edited: int
    schedule: Schedule


def cards_in(database: sqlite3.Connection) -> Iterator[AnkiCard]:
    if database.execute("SELECT count(*) FROM cards").fetchone()[0] > MAX_CARDS:
        raise YatError(f"it is over the limit of {MAX_CARDS:,} cards. Export fewer decks at once.")
    is_new = bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = 'notetypes'").fetchone())
    types, decks, offset = _new_schema(database) if is_new else _old_schema(database)
    first_noon, reviews = _first_noon(database, offset), defaultdict[tuple[int, bool], list[int]](list)
    for card, time, button in database.execute(_REVIEWS, [_FIRST_MOMENT * 1000, _LAST_MOMENT * 1000]):
        reviews[card, button != _AGAIN].append(int(time))
    for card, guid, note_type, text, edited, place, deck, kind, queue, interval, due in database.execute(_CARDS):
        moment = 0 if kind == _NEW else int(due if due > _FIRST_MOMENT else first_noon + due * _DAY)
        schedule = Schedule(
            due=min(max(moment, _FIRST_MOMENT), _LAST_MOMENT) * 1000 if moment else 0,
            interval=min(max(0, int(interval)), _LONGEST_INTERVAL) if moment else 0,
            passes=tuple(reviews.get((card, True), ())),
            misses=tuple(reviews.get((card, False), ())),
            suspended=queue == _SUSPENDED,
        )
        known = types.get(note_type)
        fields = dict(zip(known.fields, str(text).split("\x1f"), strict=False)) if known else {}
        yield AnkiCard(
            str(guid), abs(int(place)) % 10**6 + 1, known, fields, decks.get(deck, ()), int(edited), schedule
        )


def _first_noon(database: sqlite3.Connection, minutes_west: int | None) -> int:
    """Anki counts its days from the one on which the collection was made. Noon is on that day in most time zones."""
    made = int(database.execute("SELECT crt FROM col").fetchone()[0])
    if minutes_west is None:  # then it is the time at which each day begins, which is 4 in the morning
        return made + _DAY // 3
    return (made - minutes_west * 60) // _DAY * _DAY + _DAY // 2 + minutes_west * 60


_Schema = tuple[dict[int, NoteType], dict[int, tuple[str, ...]], int | None]


def _old_schema(database: sqlite3.Connection) -> _Schema:
    models, decks, settings = map(json.loads, database.execute("SELECT models, decks, conf FROM col").fetchone())
    types = {
        int(key): NoteType(
            model["name"],
            model.get("type") == 1,
            [field["name"] for field in model["flds"]],
            {place: Template(one["qfmt"], one["afmt"]) for place, one in enumerate(model["tmpls"])},
            _hidden_by(model.get("css", "")),
        )
        for key, model in models.items()
    }
    names = {int(key): tuple(deck["name"].split("::")) for key, deck in decks.items()}
    return types, names, settings.get("creationOffset")


def _new_schema(database: sqlite3.Connection) -> _Schema:
    """The settings of a note type and of a template are protocol buffers, read here by the numbers of their fields."""
    types = {}
    for key, name, packed in database.execute("SELECT id, name, config FROM notetypes"):
        settings = fields_in(packed)
        types[key] = NoteType(name, settings.get(1) == 1, [], {}, _hidden_by(settings.get(3, b"").decode()))
    for key, name in database.execute("SELECT ntid, name FROM fields ORDER BY ntid, ord"):
        if key in types:
            types[key].fields.append(name)
    for key, place, packed in database.execute("SELECT ntid, ord, config FROM templates"):
        if key in types:
            types[key].templates[place] = Template(*(fields_in(packed).get(side, b"").decode() for side in (1, 2)))
    names = {key: tuple(name.split("\x1f")) for key, name in database.execute("SELECT id, name FROM decks")}
    offset = database.execute("SELECT val FROM config WHERE key = 'creationOffset'").fetchone()
    return types, names, json.loads(offset[0]) if offset else None


def _hidden_by(css: str) -> str:
    return ", ".join(_HIDDEN_CLASS.findall(css))
