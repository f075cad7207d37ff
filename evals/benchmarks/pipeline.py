"""Prints the pipeline's four figures, each beside its aim: nightly, a rebuild, lookup and the opener.

Usage: [ROWS=nightly,rebuild,lookup,opener] python evals/benchmarks/pipeline.py [BOOK.pdf]
"""

import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from batch_runs import empty_flow, json_pass, nights, rebuild, rebuild_by_nightly
from chatting import modules_at_opener, opener_in
from long_history import add_library, five_years, with_records
from lookups import lookup_times
from timing import IMPORTS, YAT, chosen_book, imports, in_turns, timed

from yat.home.paths import Home

NIGHT_ROUNDS, REBUILD_ROUNDS, OPENER_ROUNDS = 3, 2, 15
NIGHT_AIM, REBUILD_AIM, REBUILD_MEGABYTES, LOOKUP_AIM, OPENER_AIM = 1.2, 5, 1000, 2, 1.3
RECORDS = 1_000_000


class Line(NamedTuple):
    case: str
    measured: str
    aim: str = ""
    result: str = ""


class Homes:
    """Each is made when a row first needs it."""

    def __init__(self, folder: Path, book: Path) -> None:
        self.folder, self.book = folder, book

    @cached_property
    def with_history(self) -> dict[str, Home]:
        plain, large = five_years(self.folder / "five-years"), five_years(self.folder / "large")
        add_library(large, self.book)
        for home in (plain, large):
            timed(YAT, "run", "nightly", "--home", home.root)
        return {"five years of history": plain, "and 100,000 pages too": large}


def ratio(case: str, ours: float, theirs: float, aim: float, unit: str = "s") -> Line:
    measured = f"{ours:.2f} {unit} / {theirs:.2f} {unit} = {ours / theirs:.2f}"
    return Line(case, measured, f"{aim:g} times", "met" if ours / theirs <= aim else "missed")


def memory(case: str, megabytes: float) -> Line:
    return Line(
        case, f"{megabytes:,.0f} MB", f"{REBUILD_MEGABYTES:,} MB", "met" if megabytes < REBUILD_MEGABYTES else "missed"
    )


def nightly_row(homes: Homes) -> Iterator[Line]:
    for case, home in homes.with_history.items():
        yield ratio(
            case, *in_turns(nights(home), partial(empty_flow, homes.folder / "prefect"), NIGHT_ROUNDS), NIGHT_AIM
        )


def rebuild_row(homes: Homes) -> Iterator[Line]:
    home = with_records(five_years(homes.folder / "seed"), homes.folder / "million", RECORDS)
    passes, rebuilds = [json_pass(home)], []
    for _ in range(REBUILD_ROUNDS):
        rebuilds.append(rebuild(home))
        passes.append(json_pass(home))
    seconds, megabytes = rebuild_by_nightly(home)
    plain = statistics.median([*passes, json_pass(home)])
    yield ratio("alone", statistics.median(taken for taken, _ in rebuilds), plain, REBUILD_AIM)
    yield memory("its peak memory, all processes", max(peak for _, peak in rebuilds))
    yield ratio("within nightly", seconds, plain, REBUILD_AIM)
    yield memory("its peak memory, all processes", megabytes)
    shutil.rmtree(home.root)


def lookup_row(homes: Homes) -> Iterator[Line]:
    for case, (ours, theirs) in lookup_times(homes.folder / "library", homes.book).items():
        yield ratio(case, ours, theirs, LOOKUP_AIM, "ms")


def opener_row(homes: Homes) -> Iterator[Line]:
    for case, home in homes.with_history.items():
        yield ratio(case, *in_turns(partial(opener_in, home), imports, OPENER_ROUNDS), OPENER_AIM)
    ours, theirs = modules_at_opener(home)
    yield Line("modules imported", f"{ours:,} / {theirs:,}")


ROWS: dict[str, tuple[str, Callable[[Homes], Iterator[Line]]]] = {
    "nightly": ("Nightly after one lesson / an empty Prefect flow", nightly_row),
    "rebuild": (f"Rebuild from {RECORDS:,} records / a json.loads pass over them", rebuild_row),
    "lookup": ("Lookup in 100,000 pages, by pipe and with snippets / bm25s in process", lookup_row),
    "opener": (f"Opener / {IMPORTS}", opener_row),
}


def main() -> None:
    chosen = os.environ.get("ROWS", "").replace(",", " ").split() or list(ROWS)
    if unknown := set(chosen) - set(ROWS):
        sys.exit(f"ROWS takes {', '.join(ROWS)}, and not {', '.join(sorted(unknown))}.")
    book, found = chosen_book(), {}
    with tempfile.TemporaryDirectory() as folder:
        homes = Homes(Path(folder), book)
        for name in reversed(ROWS):  # the nights come last, since they leave lessons that are dated ahead
            if name in chosen:
                found[name] = list(ROWS[name][1](homes))
                print(f"Measured {name}: {'; '.join(line.measured for line in found[name])}", file=sys.stderr)
    print(f"\n{'Work':<38}{'Measured':<32}Aim")
    for name in reversed(found):
        print(ROWS[name][0])
        for case, measured, aim, result in found[name]:
            print(f"  {case:<36}{measured:<32}{aim:<12}{result}".rstrip())


if __name__ == "__main__":
    main()
