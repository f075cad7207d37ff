"""Times `yat add` beside pdftotext, and the opener beside a bare import of its libraries.

Usage: python evals/benchmarks/spine.py [BOOK.pdf]. docs/performance.md has the method and the figures.
"""

import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

DEBIAN_BOOK = Path("/usr/share/doc/c++-annotations/cplusplus.pdf")  # 1,151 pages, from c++-annotations-pdf
IMPORTS = "import duckdb, pydantic, typer, rich.markdown, prompt_toolkit"
ADD_ROUNDS, OPENER_ROUNDS = 7, 15
AIM = 2.0

YAT = str(Path(sys.executable).with_name("yat"))
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("ANTHROPIC_", "CLAUDE", "YAT_", "PYTHONDONTWRITEBYTECODE"))
}


def timed(*command: str | Path, stdin: str = "") -> float:
    started = time.perf_counter()
    subprocess.run(command, input=stdin, text=True, env=ENVIRONMENT, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def add(book: Path, home: Path) -> float:
    shutil.rmtree(home, ignore_errors=True)
    timed(YAT, "env", "new", "book", "--home", home)
    return timed(YAT, "add", book, "--home", home)


def opener(home: Path, *, review: bool) -> float:
    """From the start of the process to the end of the first turn, on a copy so that every round is the same."""
    copy = home.with_name("copy")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(home, copy)
    command = [YAT, "chat", "--json", "--home", str(copy)]
    started = time.perf_counter()
    with subprocess.Popen(command, env=ENVIRONMENT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as chat:
        assert chat.stdout
        asked = []
        while (event := json.loads(chat.stdout.readline()))["type"] != "done":
            asked += [event["metadata"]["review"]] if event["metadata"].get("style") == "question" else []
        elapsed = time.perf_counter() - started
    if asked != [review]:
        sys.exit("The opener did not reach the question that it should have.")
    return elapsed


def opener_at_terminal(home: Path) -> float:
    """The same on a pseudo-terminal, up to the moment when it waits for a key."""
    import pexpect  # type: ignore[import-untyped]

    started = time.perf_counter()
    chat = pexpect.spawn(YAT, ["chat", "--home", str(home)], env=ENVIRONMENT | {"TERM": "xterm"}, dimensions=(50, 100))
    chat.expect("Enter covers")
    elapsed = time.perf_counter() - started
    chat.sendeof()
    chat.expect(pexpect.EOF)
    return elapsed


def compare(name: str, ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> None:
    ours(), theirs()  # warms the disk and bytecode caches
    pairs = [(ours(), theirs()) for _ in range(rounds)]  # in turns, so that a busy spell hits both
    mine, baseline = (statistics.median(times) for times in zip(*pairs, strict=True))
    ratio = mine / baseline
    print(f"{name:<44}{mine:7.2f} s{baseline:9.2f} s{ratio:8.2f}  {'met' if ratio <= AIM else 'missed'}", flush=True)


def main() -> None:
    book = Path(sys.argv[1]) if len(sys.argv) > 1 else DEBIAN_BOOK
    if not book.exists() or not shutil.which("pdftotext"):
        sys.exit("This needs pdftotext and a long PDF. On Debian: apt-get install poppler-utils c++-annotations-pdf")
    print(f"{book.name}; {os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(f"{'':<44}{'yat':>9}{'baseline':>11}{'ratio':>8}  aim {AIM:g}")
    with tempfile.TemporaryDirectory() as folder:
        home, text = Path(folder, "home"), Path(folder, "book.txt")

        def imports() -> float:
            return timed(sys.executable, "-c", IMPORTS)

        compare("yat add / pdftotext", lambda: add(book, home), lambda: timed("pdftotext", book, text), ADD_ROUNDS)
        compare("opener, first lesson / imports", lambda: opener(home, review=False), imports, OPENER_ROUNDS)
        compare("the same at a terminal / imports", lambda: opener_at_terminal(home), imports, OPENER_ROUNDS)
        timed(YAT, "chat", "--json", "--home", home, stdin="a wrong answer\n")
        compare("opener, on a miss / imports", lambda: opener(home, review=True), imports, OPENER_ROUNDS)


if __name__ == "__main__":
    main()
