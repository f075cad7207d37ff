"""Reads the flashcards in an env's sources back from their blocks."""

from pydantic_core import from_json

from yat.extract.cards.card import Card
from yat.rules.cards.points import CardPoints, PlacedCard, card_points
from yat.warehouse.load.outlines import Rows, stored_chapters

_VERSIONS = """
    SELECT stem, sha256, text_checksum, sources.title FROM sources JOIN internal.source_files USING (env, stem)
    WHERE env = $1 AND stem IN (SELECT stem FROM blocks WHERE env = $1 AND kind = 'card') ORDER BY stem"""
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
    if (kept := _points.get(env)) and kept[0] == (versions, outdated):
        return kept[1]
    if len(_points) >= _KEPT_ENVS:
        _points.clear()
    kept = _points[env] = (
        (versions, outdated),
        card_points(stored_cards(rows, env), outdated) if versions else CardPoints(),
    )
    return kept[1]
