"""Times the turns of a lesson, from a message written to `yat chat --json` until its `done` is read back."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import cycle, takewhile
from pathlib import Path
from subprocess import PIPE, STDOUT
from typing import Any

from timing import ENVIRONMENT, IMPORTS, YAT

from yat.home.paths import Home, bundled

_KEY = "the key"  # stands for the right answer
_ANSWERS = (_KEY, _KEY, "/hint", _KEY, "/show", _KEY)
_EXPLANATION = "As I see it, one thing is handed to the other, which keeps it until the work has been done."
_VERDICTS = ("answer_graded", "gate_judged")
_NOTHING_LEFT = 3  # times that /next has brought no question
_DONE = re.compile(rb'"type": ?"done"')
_SCRIPTED_MODEL = """
import json, sys
from tests.support.model_server import ModelServer, says

class Server(ModelServer):
    def answer(self, request):
        if "tools" in request or "one_idea_per_question" in json.dumps(request["system"]):
            return super().answer(request)
        ideas = json.loads(request["messages"][0]["content"][0]["text"]).get("ideas")
        return says(json.dumps({"ideas": [{"met": False}] * len(ideas)} if ideas else {"facts": []}))

with Server() as server:
    print(server.url, flush=True)
    sys.stdin.read()
"""


def seconds_by_turn(home: Home, turns: int, settings: Mapping[str, str] = {}) -> list[float]:
    """The opener's come first, from the start of the process."""
    before, times = set(home.tracker.rglob("*.jsonl")), []
    command, started = [YAT, "chat", "--json", "--home", str(home.root)], time.perf_counter()
    with subprocess.Popen(command, env={**ENVIRONMENT, **settings}, stdin=PIPE, stdout=PIPE, text=True) as chat:
        assert chat.stdin and chat.stdout
        answers = cycle(_ANSWERS)
        for turn in range(turns + 1):
            while (event := json.loads(chat.stdout.readline()))["type"] != "done":
                pass
            times.append(time.perf_counter() - started)
            if event["metadata"]["status"] != "completed":
                sys.exit(f"Turn {turn} failed, so its time would mean nothing.")
            if not turn:
                (lesson,) = set(home.tracker.rglob("*.jsonl")) - before
            if turn < turns:
                message, started = _next_message(lesson, answers), time.perf_counter()
                print(message, file=chat.stdin, flush=True)
        chat.communicate()
    if sum(record["kind"] in _VERDICTS for record in _records(lesson)) < turns / 4:
        sys.exit("Few answers were graded, so the times of these turns would mean nothing.")
    return times


def opener_in(home: Home) -> float:
    with undone(home):
        return seconds_by_turn(home, 0)[0]


def modules_at_opener(home: Home) -> tuple[int, int]:
    """How many modules are loaded by the end of the opener, and by `IMPORTS` alone."""

    def count(*command: str | Path) -> int:
        noisy = ENVIRONMENT | {"PYTHONVERBOSE": "1"}  # Python then names each module that it loads
        with subprocess.Popen(command, env=noisy, stdin=PIPE, stdout=PIPE, stderr=STDOUT) as process:
            assert process.stdout
            lines = takewhile(lambda line: not _DONE.search(line), process.stdout)
            modules = sum(line.startswith(b"import '") for line in lines)
            process.communicate()
        return modules

    with undone(home):
        return count(YAT, "chat", "--json", "--home", home.root), count(sys.executable, "-c", IMPORTS)


def _records(lesson: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, lesson.read_bytes().splitlines())


def _next_message(lesson: Path, answers: Iterator[str]) -> str:
    """An answer while a question is open, by the lesson's records, and otherwise what moves the lesson on."""
    question: dict[str, Any] | None = None
    is_referred, idle = False, 0  # messages since the last question was settled
    for record in _records(lesson):
        if record["kind"] == "question_asked":
            question, is_referred = record["data"]["question"], False
        elif record["kind"] in (*_VERDICTS, "question_skipped", "correction_written"):
            question, idle = None, 0
        elif record["kind"] == "learner_said":
            idle += 1
        is_referred |= record["kind"] == "answer_referred"
    if not question:
        return "/quiz" if idle == _NOTHING_LEFT else "/next"
    if is_referred:
        return "all"
    answer = next(answers)
    return str((question["keys"] or [_EXPLANATION])[0]) if answer == _KEY else answer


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
