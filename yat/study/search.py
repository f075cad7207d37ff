"""Searches the sources of all subjects at once."""

from itertools import zip_longest
from typing import NamedTuple

from yat.home.env.env_file import env_names
from yat.home.paths import Home
from yat.sources.env_library import open_library
from yat.text.tokens import content_terms
from yat.warehouse.connection import Warehouse
from yat.warehouse.library import Library
from yat.warehouse.search.hit import Hit


class SubjectHit(NamedTuple):
    library: Library
    hit: Hit


def libraries_of(home: Home, warehouse: Warehouse) -> list[Library]:
    return [open_library(home, warehouse, name)[0] for name in env_names(home)]


def search_all(libraries: list[Library], query: str, limit: int) -> list[SubjectHit]:
    """Two subjects' scores cannot be compared, so they take turns, and hits with more of the words go first."""
    found = [[SubjectHit(library, hit) for hit in library.lookup(query, limit)] for library in libraries]
    wanted = set(content_terms(query))
    turns = [one for turn in zip_longest(*found) for one in sorted(filter(None, turn), key=lambda one: -one.hit.score)]
    return sorted(turns, key=lambda one: len(wanted - set(content_terms(f"{one.hit.section} {one.hit.snippet}"))))[
        :limit
    ]
