"""Times the turns of a lesson, from a message written to `yat chat --json` until its `done` is read back."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from subprocess import PIPE

from timing import ENVIRONMENT, YAT

from yat.home.paths import Home, bundled

_KEY = "the key"  # stands for the right answer
_MOVES = (_KEY, _KEY, "/hint", _KEY, "a wrong answer", "/show", "I mixed them up.", _KEY, "/next")
_SCRIPTED_MODEL = """
import sys, threading
from tests.support.model_server import ModelServer, says
server = ModelServer()
server.script += [says("Look at the passage again. What does it say of this case?")] * 10_000
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.url, flush=True)
sys.stdin.read()
"""


def seconds_by_turn(home: Home, turns: int, settings: Mapping[str, str] = {}) -> list[float]:
    """The opener's come first, from the start of the process."""
    before, times = set(home.tracker.rglob("*.jsonl")), []
    command, started = [YAT, "chat", "--json", "--home", str(home.root)], time.perf_counter()
    with subprocess.Popen(command, env={**ENVIRONMENT, **settings}, stdin=PIPE, stdout=PIPE, text=True) as chat:
        assert chat.stdin and chat.stdout
        for move in (*islice(cycle(_MOVES), turns), None):
            while json.loads(chat.stdout.readline())["type"] != "done":
                pass
            times.append(time.perf_counter() - started)
            if len(times) == 1:
                (lesson,) = set(home.tracker.rglob("*.jsonl")) - before
            if move:
                message, started = _key_in(lesson) if move == _KEY else move, time.perf_counter()
                print(message, file=chat.stdin, flush=True)
        chat.communicate()
    if turns and lesson.read_text(encoding="utf-8").count('"kind":"answer_graded"') < turns / 6:
        sys.exit("Few answers were graded, so the times of these turns would mean nothing.")
    return times


def _key_in(lesson: Path) -> str:
    records = map(json.loads, lesson.read_bytes().splitlines())
    questions = [record["data"]["question"] for record in records if record["kind"] == "question_asked"]
    return str(questions[-1]["keys"][0]) if questions and questions[-1]["keys"] else "/skip"


@contextmanager
def undone(home: Home) -> Iterator[None]:
    """Takes away the lessons of the block, so that every round starts from the same home."""
    before = set(home.tracker.rglob("*.jsonl"))
    yield
    for lesson in set(home.tracker.rglob("*.jsonl")) - before:
        lesson.unlink()


@contextmanager
def scripted_model() -> Iterator[dict[str, str]]:
    """The settings for the tests' server, which answers at once."""
    with subprocess.Popen([sys.executable, "-c", _SCRIPTED_MODEL], cwd=bundled(), stdin=PIPE, stdout=PIPE) as server:
        assert server.stdout
        url = server.stdout.readline().decode().strip()
        yield {"YAT_PROVIDER": "anthropic", "YAT_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy"}
