"""Reads an Anki package (.apkg or .colpkg) as a deck of cards, with its sub-decks as chapters."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from yat.errors import NothingToRead, YatError
from yat.extract.cards.blocks import deck_document, left_out_in_words
from yat.extract.cards.card import MAX_SIDE_CHARS, PICTURE, Card
from yat.extract.cards.cloze import MAX_GAPS, TOO_MANY_GAPS
from yat.extract.cards.collection import AnkiCard, cards_in
from yat.extract.cards.package import open_package
from yat.extract.cards.sides import Side
from yat.extract.cards.templates import faces_of
from yat.extract.document import Document
from yat.text.card_ids import lasting_id
from yat.text.cleaning import one_line

_DEFAULT_DECK = "Default"
_MISSING = "[A picture is missing here.]"
_YATS_OWN = ("yat", ["Front", "Back", "Extra", "Location"])  # the note type of `yat anki export`


def read_package(path: Path) -> Document:
    cards, left_out = list[tuple[tuple[str, ...], Card]](), Counter[str]()
    with open_package(path) as package, package.collection() as database:
        for found in cards_in(database):
            if isinstance(card := _card(found, package.media), Card):
                cards.append((tuple(map(one_line, found.deck)), card))
            else:
                left_out[card] += 1
    warnings = left_out_in_words(left_out)
    if not cards:
        raise NothingToRead(f"it has no card that yat can ask, and {warnings[0]}" if warnings else "it has no cards.")
    if lacking := sum(card.front.endswith(_MISSING) for _, card in cards):
        warnings.append(f"it lacks a picture for {lacking:,} of its questions. Export it with “Include media”.")
    levels = zip(*{deck for deck, _ in cards}, strict=False)
    shared = tuple(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))
    order = {deck: list(map(_in_counting_order, deck)) for deck, _ in cards}
    cards.sort(key=lambda pair: order[pair[0]])
    title = " › ".join(shared) if shared != (_DEFAULT_DECK,) else ""
    return deck_document(((" › ".join(deck[len(shared) :]), card) for deck, card in cards), title, warnings)


def _in_counting_order(name: str) -> str:
    """So that Week 2 comes before Week 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())


def _card(found: AnkiCard, media: Collection[str]) -> Card | str:
    """The card, or else why it is left out."""
    kind, fields = found.note_type, found.fields
    template = kind and kind.templates.get(0 if kind.is_cloze else found.number - 1)
    if not kind or not template:
        return "with an empty side"
    if "Question Mask" in fields or any("::image-occlusion:" in value for value in fields.values()):
        return "of image occlusion"
    if any(value.count("{{c") > MAX_GAPS for value in fields.values()):
        return TOO_MANY_GAPS
    if sum(map(len, fields.values())) > 100 * MAX_SIDE_CHARS:
        return f"with over {MAX_SIDE_CHARS:,} characters on a side"
    is_from_yat = (kind.name.rstrip("+"), kind.fields) == _YATS_OWN  # Anki adds a plus to a name that it has
    fields = fields | {"Location": ""} if is_from_yat else fields
    try:
        front, back, extra, hint = faces_of(template, fields, found.number, kind.hidden)
    except YatError:
        return "with markup that is nested too deep"
    if not (front.is_shown and back.is_shown):
        is_heard = any(side.has_sound and not side.is_shown for side in (front, back))
        return "with only sound on a side" if is_heard else "with an empty side"
    shown, answering = _held(front, media), _held(back, media)
    if not ((front.text or shown) and (back.text or answering)):
        return "with only a picture on a side, which the file lacks"
    if max(len(front.text), len(back.text)) > MAX_SIDE_CHARS:
        return f"with over {MAX_SIDE_CHARS:,} characters on a side"
    return Card(
        id=lasting_id(found.guid, found.number),
        front=(front.text or PICTURE) + f"\n{_MISSING}" * bool(front.pictures and not shown),
        back=back.text or PICTURE,
        extra=extra[:MAX_SIDE_CHARS],
        hint=hint[:MAX_SIDE_CHARS],
        front_pictures=shown,
        back_pictures=answering,
        has_lasting_id=True,
        is_from_yat=is_from_yat,
        edited=found.edited,
        schedule=found.schedule,
    )


def _held(side: Side, media: Collection[str]) -> tuple[str, ...]:
    """Its pictures that are in the package. One on the web is never fetched."""
    names = (address if address in media else unquote(address) for address in side.pictures)
    return tuple(name for name in names if name in media)


def pictures_in(path: Path, names: Sequence[str]) -> dict[str, bytes]:
    with open_package(path) as package:
        return {name: package.file(name) for name in names if name in package.media}
