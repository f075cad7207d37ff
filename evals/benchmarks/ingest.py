"""Times `yat add` of a long PDF beside pdftotext, and measures its memory and its use of the cores.

Usage: python evals/benchmarks/ingest.py [BOOK.pdf]
"""

import resource
import tempfile
from pathlib import Path

from timing import YAT, chosen_book, compare, empty_home, peak_megabytes, report, timed

ROUNDS = 7
TIME_AIM, MEGABYTES_AIM = 1.5, 1000


def busy_cores(*command: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    elapsed = timed(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) / elapsed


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


if __name__ == "__main__":
    main()
