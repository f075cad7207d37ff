"""Times the skim of a long PDF by `yat add` and its close reading beside pdftotext, and measures their memory.

Usage: python evals/benchmarks/ingest.py [BOOK.pdf]
"""

import os
import sys
import tempfile
from pathlib import Path

from timing import YAT, chosen_book, compare, empty_home, peak_megabytes, report, timed

ROUNDS, CLOSE_ROUNDS = 7, 3
TIME_AIM, CLOSE_AIM, MEGABYTES_AIM = 1.5, 10, 1000
# The step of a nightly run that reads the rest, without the start of Prefect around it.
READ_CLOSELY = """
import sys
from pathlib import Path
from yat.extract.readers import unwatched
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.sources.rebuild import rebuild_warehouse
sys.exit(bool(rebuild_warehouse(Home(Path(sys.argv[1])), Clock(), unwatched)))
"""


def busy_cores(*command: str | Path) -> float:
    before = os.times()
    elapsed = timed(*command)
    after = os.times()
    return (after.children_user + after.children_system - before.children_user - before.children_system) / elapsed


def main() -> None:
    book = chosen_book()
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "book.txt")

        def add() -> tuple[str | Path, ...]:
            return YAT, "add", book, "--home", empty_home(Path(folder, "home"))

        compare("yat add / pdftotext", lambda: timed(*add()), lambda: timed("pdftotext", book, text), ROUNDS, TIME_AIM)
        megabytes = peak_megabytes(*add())
        figure = f"{megabytes:.0f} MB / {peak_megabytes('pdftotext', book, text):.0f} MB"
        report("peak memory, yat add / pdftotext", figure, f"{MEGABYTES_AIM} MB", is_met=megabytes < MEGABYTES_AIM)
        print(f"{'cores busy in yat add, on average':<50}{busy_cores(*add()):.2f}")

        def after_add(*command: str | Path) -> tuple[str | Path, ...]:
            timed(*add())
            return *command, Path(folder, "home")

        def close() -> tuple[str | Path, ...]:
            return after_add(sys.executable, "-c", READ_CLOSELY)

        compare(
            "close reading / pdftotext",
            lambda: timed(*close()),
            lambda: timed("pdftotext", book, text),
            CLOSE_ROUNDS,
            CLOSE_AIM,
        )
        megabytes = peak_megabytes(*close())
        report(
            "peak memory, close reading", f"{megabytes:.0f} MB", f"{MEGABYTES_AIM} MB", is_met=megabytes < MEGABYTES_AIM
        )
        print(f"{'the first lesson after yat add':<50}{timed(*after_add(YAT, 'chat', '--json', '--home')):.2f} s")


if __name__ == "__main__":
    main()
