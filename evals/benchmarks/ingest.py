"""Times `yat add` of a long PDF beside pdftotext, and measures its memory and its use of the cores.

Usage: python evals/benchmarks/ingest.py [BOOK.pdf]
"""

import resource
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from timing import ENVIRONMENT, YAT, chosen_book, compare, empty_home, report, timed

ROUNDS = 7
TIME_AIM, MEGABYTES_AIM = 1.5, 1000
SAMPLE_SECONDS = 0.02


def peak_megabytes(*command: str | Path) -> float:
    """The resident memory of all its processes together. Pages that they share count for each."""
    peak = 0
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as running:
        root = psutil.Process(running.pid)
        while running.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(process.memory_info().rss for process in (root, *root.children(recursive=True))))
            time.sleep(SAMPLE_SECONDS)
    if running.returncode:
        raise subprocess.CalledProcessError(running.returncode, command)
    return peak / 1e6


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
        print(f"{'cores busy in yat add, on average':<38}{busy_cores(*add()):.2f}")


if __name__ == "__main__":
    main()
