"""What the benchmarks share. docs/measurements.md has their methods and figures."""

import os
import platform
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import psutil

DEBIAN_BOOK = Path("/usr/share/doc/c++-annotations/cplusplus.pdf")  # 1,151 pages, from c++-annotations-pdf
IMPORTS = "import duckdb, pydantic, typer, rich.markdown, prompt_toolkit"  # what the opener is measured against
_SAMPLE_SECONDS = 0.02
YAT = str(Path(sys.executable).with_name("yat"))
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("ANTHROPIC_", "CLAUDE", "YAT_", "PREFECT_", "PYTHONDONTWRITEBYTECODE"))
}


def chosen_book() -> Path:
    book = Path(sys.argv[1]) if len(sys.argv) > 1 else DEBIAN_BOOK
    if not book.exists() or not shutil.which("pdftotext"):
        sys.exit("This needs pdftotext and a long PDF. On Debian: apt-get install poppler-utils c++-annotations-pdf")
    print(f"{book.name}; {machine()}")
    return book


def machine() -> str:
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"


def timed(*command: str | Path, stdin: str = "", settings: Mapping[str, str] = {}) -> float:
    started = time.perf_counter()
    subprocess.run(
        command, input=stdin, text=True, env={**ENVIRONMENT, **settings}, check=True, stdout=subprocess.DEVNULL
    )
    return time.perf_counter() - started


def empty_home(home: Path) -> Path:
    shutil.rmtree(home, ignore_errors=True)
    timed(YAT, "env", "new", "book", "--home", home)
    return home


def imports() -> float:
    return timed(sys.executable, "-c", IMPORTS)


def in_turns(ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> tuple[float, float]:
    """The median of each. They take turns, so that a busy spell hits both."""
    ours(), theirs()  # warms the disk and bytecode caches
    mine, baseline = zip(*[(ours(), theirs()) for _ in range(rounds)], strict=True)
    return statistics.median(mine), statistics.median(baseline)


def compare(name: str, ours: Callable[[], float], theirs: Callable[[], float], rounds: int, aim: float) -> None:
    mine, baseline = in_turns(ours, theirs, rounds)
    report(name, f"{mine:.2f} s / {baseline:.2f} s = {mine / baseline:.2f}", f"{aim:g}", is_met=mine / baseline <= aim)


def report(name: str, figure: str, aim: str, *, is_met: bool) -> None:
    print(f"{name:<50}{figure:<32}aim {aim}: {'met' if is_met else 'missed'}", flush=True)


def peak_megabytes(*command: str | Path) -> float:
    return time_and_peak(*command)[1]


def time_and_peak(*command: str | Path) -> tuple[float, float]:
    """Seconds, and the megabytes resident in all its processes together. Pages that they share count for each."""
    peak, started = 0, time.perf_counter()
    with subprocess.Popen(command, env=ENVIRONMENT, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as running:
        root = psutil.Process(running.pid)
        while running.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(process.memory_info().rss for process in (root, *root.children(recursive=True))))
            time.sleep(_SAMPLE_SECONDS * (1 + time.perf_counter() - started) ** 0.5)  # a long run is sampled less
    if running.returncode:
        raise subprocess.CalledProcessError(running.returncode, command)
    return time.perf_counter() - started, peak / 1e6
