"""Scores lookup on a query set, beside bm25s. The source goes into a temporary home just as `yat add` puts it."""

import math
import statistics
import tempfile
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from yat.errors import YatError
from yat.evals.lookup import baseline
from yat.evals.lookup.query_sets import LabelledQuery, QuerySet
from yat.extract.document import location
from yat.home.env.env_file import create_env
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.study.drafting.sources import add_sources
from yat.warehouse.connection import Warehouse
from yat.warehouse.library import Library

DEPTH = 10
_ENV = "evals"


@dataclass(frozen=True)
class Figures:
    ndcg: float
    median_ms: float


@dataclass(frozen=True)
class LookupResult:
    name: str
    queries: int
    yat: Figures
    bm25s: Figures | None  # None if it is not installed


def ndcg(ranked: Sequence[str], relevant: Collection[str]) -> float:
    """1 if the relevant pages come first, and less the further down they are."""
    gains = [1 / math.log2(rank + 2) for rank in range(DEPTH)]
    found = sum(gain for gain, place in zip(gains, ranked, strict=False) if place in relevant)
    return found / sum(gains[: len(set(relevant))])


def evaluate(queries: QuerySet) -> LookupResult:
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        create_env(home, _ENV)
        ((source, document),) = add_sources(home, Clock(), _ENV, [queries.source]).or_raise().stored
        places = [_place(location(source.stem, document.paged, page.number)) for page in document.pages]
        if strays := {place for row in queries.rows for place in row.relevant}.difference(places):
            raise YatError(
                f"The queries of {queries.name} name {min(strays)}, but {queries.source} runs from {places[0]} to "
                f"{places[-1]}. In a text file, form feeds separate the pages."
            )
        library = Library(_ENV, Warehouse(home.warehouse).read)
        with library.read():
            ours = _measure(queries.rows, lambda query: [_place(hit.location) for hit in library.lookup(query, DEPTH)])
    theirs = None
    if baseline.is_installed():
        bm25s = baseline.Baseline([page.text for page in document.pages])
        theirs = _measure(queries.rows, lambda query: [places[number - 1] for number in bm25s.rank(query, DEPTH)])
    return LookupResult(queries.name, len(queries.rows), ours, theirs)


def _place(where: str) -> str:
    return where.rpartition(":")[2]


def _measure(rows: Sequence[LabelledQuery], rank: Callable[[str], list[str]]) -> Figures:
    scores, seconds = [], []
    for row in rows:
        started = time.perf_counter()
        ranked = rank(row.query)
        seconds.append(time.perf_counter() - started)
        scores.append(ndcg(ranked, row.relevant))
    return Figures(round(statistics.fmean(scores), 4), round(1000 * statistics.median(seconds), 2))
