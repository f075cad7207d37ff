"""Times a lesson's opener beside a bare import of its libraries.

Usage: python evals/benchmarks/opener.py [BOOK.pdf]
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import ENVIRONMENT, YAT, chosen_book, compare, empty_home, imports, timed

ROUNDS = 15
AIM = 2.0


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


def main() -> None:
    book = chosen_book()
    with tempfile.TemporaryDirectory() as folder:
        home = empty_home(Path(folder, "home"))
        timed(YAT, "add", book, "--home", home)
        compare("opener, first lesson / imports", lambda: opener(home, review=False), imports, ROUNDS, AIM)
        compare("the same at a terminal / imports", lambda: opener_at_terminal(home), imports, ROUNDS, AIM)
        timed(YAT, "chat", "--json", "--home", home, stdin="/show\n")
        compare("opener, on a miss / imports", lambda: opener(home, review=True), imports, ROUNDS, AIM)


if __name__ == "__main__":
    main()
