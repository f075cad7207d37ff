"""Times what could grow with years of history: the opener, a turn, a rebuild and a night.

Usage: python evals/benchmarks/history.py [BOOK.pdf]
"""

import statistics
import tempfile
from functools import partial
from pathlib import Path

from batch_runs import empty_flow, nights, rebuild
from chatting import opener_in, scripted_model, seconds_by_turn, undone
from long_history import add_library, five_years, with_records
from timing import YAT, chosen_book, compare, empty_home, peak_megabytes, report, timed

from yat.home.paths import Home

OPENER_ROUNDS, NIGHT_ROUNDS, TURNS = 15, 3, 90
OPENER_AIM, OPENER_MEGABYTES, TURN_MS = 1.3, 200, 50
GROWTH_AIM, NIGHT_AIM = 12, 1.5


def measure_lessons(old: Home, new: Home) -> None:
    name = "opener, five years and 100,000 pages"
    compare(f"{name} / new", lambda: opener_in(old), lambda: opener_in(new), OPENER_ROUNDS, OPENER_AIM)
    with undone(old):
        megabytes = peak_megabytes(YAT, "chat", "--json", "--home", old.root)
    report("its peak memory", f"{megabytes:.0f} MB", f"{OPENER_MEGABYTES} MB", is_met=megabytes < OPENER_MEGABYTES)
    with scripted_model() as model:
        for name, settings in (("no model", {}), ("a model that answers at once", model)):
            with undone(old):
                times = [1000 * seconds for seconds in seconds_by_turn(old, TURNS, settings)[1:]]
            usual, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            report(
                f"a turn there, {name}", f"{usual:.0f} ms, 95th {slow:.0f} ms", f"{TURN_MS} ms", is_met=usual <= TURN_MS
            )


def measure_growth(small: Home, large: Home, prefect: Path) -> None:
    (few, _), (many, _) = rebuild(small), rebuild(large)
    figure = f"{many:.1f} s / {few:.1f} s = {many / few:.1f}"
    report("rebuild, 1,000,000 records / 100,000", figure, f"{GROWTH_AIM}", is_met=many / few <= GROWTH_AIM)
    compare("nightly, 1,000,000 records / empty", nights(large), partial(empty_flow, prefect), NIGHT_ROUNDS, NIGHT_AIM)


def main() -> None:
    book = chosen_book()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        new, old = Home(empty_home(folder / "new")), five_years(folder / "old")
        small, large = (with_records(old, folder / str(count), count) for count in (100_000, 1_000_000))
        timed(YAT, "add", book, "--home", new.root)
        add_library(old, book)
        timed(YAT, "run", "nightly", "--home", old.root)
        measure_lessons(old, new)
        measure_growth(small, large, folder / "prefect")


if __name__ == "__main__":
    main()
