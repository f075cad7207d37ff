"""Times the opener, a turn, a rebuild and a night on years of history.

Usage: python evals/benchmarks/history.py [BOOK.pdf]
"""

import shutil
import statistics
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from chatting import scripted_model, seconds_by_turn, undone
from long_history import add_library, five_years, with_records
from timing import YAT, chosen_book, compare, empty_home, peak_megabytes, report, time_and_peak, timed

from yat.home.paths import Home

OPENER_ROUNDS, NIGHT_ROUNDS, TURNS = 15, 3, 90
OPENER_AIM, OPENER_MEGABYTES, TURN_MS = 1.3, 200, 50
REBUILD_SECONDS, REBUILD_MEGABYTES, GROWTH_AIM, NIGHT_AIM = 60, 1500, 12, 1.5

_REBUILD = """
import gc, sys, pathlib
gc.set_threshold(50_000)  # as the command does
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.sources.rebuild import catch_up
sys.exit(" ".join(catch_up(Home(pathlib.Path(sys.argv[1])), Clock())) or 0)
"""
# The command, its child process and the temporary server, as `yat run` has them.
_EMPTY_FLOW = """
import subprocess, sys, yat.cli.app
subprocess.run([sys.executable, "-c", '''
import gc, pathlib, sys
gc.set_threshold(50_000)
from yat.flows.runtime.runner import configure, exit_if_server_stopped, prefect_server
folder = pathlib.Path(sys.argv[1])
configure(folder, None)
with prefect_server(folder):
    from prefect import flow
    flow(lambda: None, name="empty")()
exit_if_server_stopped()
''', sys.argv[1]], check=True)
"""


def opener(home: Home) -> float:
    with undone(home):
        return seconds_by_turn(home, 0)[0]


def measure_lessons(old: Home, new: Home) -> None:
    name = "opener, five years and 100,000 pages"
    compare(f"{name} / new", lambda: opener(old), lambda: opener(new), OPENER_ROUNDS, OPENER_AIM)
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


def measure_rebuilds(small: Home, large: Home) -> None:
    for name, command in (
        ("rebuild", (sys.executable, "-c", _REBUILD)),
        ("by nightly", (YAT, "run", "nightly", "--home")),
    ):
        for home in (small, large):
            shutil.rmtree(home.warehouse.parent, ignore_errors=True)
        (few, _), (many, megabytes) = (time_and_peak(*command, home.root) for home in (small, large))
        is_met = many <= REBUILD_SECONDS and megabytes <= REBUILD_MEGABYTES
        aim = f"{REBUILD_SECONDS} s, {REBUILD_MEGABYTES} MB"
        report(f"{name}, 1,000,000 records", f"{many:.1f} s, {megabytes:.0f} MB", aim, is_met=is_met)
        figure = f"{many:.1f} s / {few:.1f} s = {many / few:.1f}"
        report("the same / 100,000 records", figure, f"{GROWTH_AIM}", is_met=many / few <= GROWTH_AIM)


def measure_night(name: str, home: Home, prefect: Path) -> None:
    days = iter(range(1, NIGHT_ROUNDS + 2))

    def night() -> float:
        now = {"YAT_NOW": (datetime.now(UTC) + timedelta(next(days))).isoformat()}
        seconds_by_turn(home, 18, now)
        return timed(YAT, "run", "nightly", "--home", home.root, settings=now)

    compare(
        f"nightly, {name} / empty",
        night,
        lambda: timed(sys.executable, "-c", _EMPTY_FLOW, prefect),
        NIGHT_ROUNDS,
        NIGHT_AIM,
    )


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
        measure_night("five years and 100,000 pages", old, folder / "prefect")
        measure_rebuilds(small, large)
        measure_night("1,000,000 records", large, folder / "prefect")


if __name__ == "__main__":
    main()
