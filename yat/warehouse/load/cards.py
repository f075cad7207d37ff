"""Reads the flashcards in an env's sources back from their blocks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from pydantic_core import from_json

from yat.extract.cards.card import Card
from yat.extract.document import Block, Section
from yat.rules.cards.embeds import has_embeds, with_embeds
from yat.rules.cards.points import CardPoints, PlacedCard, card_points
from yat.rules.drafting.notes.links import NoteLinks
from yat.warehouse.load.blocks import PAGES, stored_pages
from yat.warehouse.load.outlines import Rows, stored_chapters

_VERSIONS = """
    SELECT stem, sha256, text_checksum, sources.title FROM sources JOIN internal.source_files USING (env, stem)
    WHERE env = $1 AND stem IN (SELECT stem FROM blocks WHERE env = $1 AND kind = 'card') ORDER BY stem"""
# A card may embed any note, by its name.
_EVERY_SOURCE = "SELECT sum(hash(stem, sha256, title)) FROM sources WHERE env = $1"
_DECKS = """
    SELECT stem, any_value(title) FROM blocks JOIN sources USING (env, stem) WHERE env = $1
    GROUP BY stem HAVING bool_and(kind IN ('card', 'heading'))"""
_CARDS = """
    SELECT stem, location, page, coalesce(section, -1), details FROM blocks
    WHERE env = $1 AND kind = 'card' AND details LIKE '%"card": [%' ORDER BY stem, seq"""
_KEPT_ENVS = 8

# The web app opens a subject at every click, and years of cards take a moment to read.
_points: dict[str, tuple[object, CardPoints]] = {}


def card_versions(rows: Rows, env: str) -> dict[str, str]:
    """The SHA-256 of each source that has cards, by stem."""
    return {stem: sha256 for stem, sha256, *_ in rows(_VERSIONS, [env])}


def stored_cards(rows: Rows, env: str) -> list[PlacedCard]:
    chapters, placed = stored_chapters(rows, env), []
    decks: dict[str, str] = dict(rows(_DECKS, [env]))
    units: dict[tuple[str, int, int], str] = {}
    for stem, location, page, section, details in rows(_CARDS, [env]):
        if (spot := (stem, page, section)) not in units:
            holding = (one.title for one in reversed(chapters[stem]) if page in one.pages and section in one.sections)
            units[spot] = next(holding, "") or decks.get(stem) or str(stem)
        placed.append(
            PlacedCard(Card.from_json(from_json(details)["card"]), stem, location, units[spot], stem in decks)
        )
    return placed


def stored_card_points(rows: Rows, env: str, outdated: frozenset[str] = frozenset()) -> CardPoints:
    versions = rows(_VERSIONS, [env])
    made_of = (versions, versions and rows(_EVERY_SOURCE, [env]), outdated)
    if (kept := _points.get(env)) and kept[0] == made_of:
        return kept[1]
    if len(_points) >= _KEPT_ENVS:
        _points.clear()
    kept = _points[env] = made_of, _points_of(rows, env, outdated) if versions else CardPoints()
    return kept[1]


def _points_of(rows: Rows, env: str, outdated: frozenset[str]) -> CardPoints:
    placed = stored_cards(rows, env)
    if not any(has_embeds(one.card) for one in placed):
        return card_points(placed, outdated)
    chapters = stored_chapters(rows, env)
    notes = NoteLinks([chapter for some in chapters.values() for chapter in some])

    @cache
    def read(stem: str) -> tuple[Sequence[Block], Sequence[Section]]:
        if not stem:
            return (), ()
        source = chapters[stem][0].source
        pages = stored_pages(rows(PAGES, [env, stem, 1, source.page_count]))
        return [block for page in pages for block in page.blocks], source.sections

    def filled(one: PlacedCard) -> Card | None:
        if not (notes.is_note(one.stem) and has_embeds(one.card)):
            return one.card
        return with_embeds(one.card, lambda path: read(notes.find(path, one.stem) if path else one.stem))

    cards = [(one, filled(one)) for one in placed]
    points = card_points([one._replace(card=card) for one, card in cards if card], outdated)
    return replace(
        points,
        waiting=tuple(one for one, card in cards if not card and one.card.id not in outdated),
        embedding=tuple(one._replace(card=card) for one, card in cards if card and card != one.card),
    )
