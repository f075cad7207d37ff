"""Plays one fixed lesson against a scripted model, and prints what its calls would cost at list prices.

Usage: python evals/benchmarks/lesson_cost.py BOOK [--transcript]

The learner's words in lesson_script.py are written for the opening of OpenStax's College Physics.
"""

import importlib
import importlib.util
import json
import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from itertools import cycle
from pathlib import Path
from subprocess import PIPE
from typing import Any, NamedTuple

from lesson_script import ON_EXPLANATIONS, ON_SHORT_ANSWERS, Json, Message, Part, respond
from prompt_cache import PromptCache, tokens_in
from timing import ENVIRONMENT, YAT, empty_home, timed

from yat.home.budget import Budget
from yat.home.paths import Home, bundled
from yat.home.settings import Settings
from yat.rules.spending import ModelUsage, cost

QUESTIONS = 10
SECONDS_A_MESSAGE = 60  # on the cache's clock
_MOST_STEPS = 4  # from one question to the next, or to the end of the wrap-up
_SHORT_WORDS = 5
_SAMPLING = "yat.study.quality.sampling"
_JUDGE_EVERY_REPLY = f"""
import sys, pathlib, {_SAMPLING} as sampling
from yat.home.paths import Home
from yat.pipeline import consolidate
from yat.pipeline.model_jobs import EnvJobs
from yat.pipeline.run_ledger import recorded_run

sampling.ONE_IN = 1
with recorded_run(Home(pathlib.Path(sys.argv[1])), "consolidate") as run:
    jobs = EnvJobs(run)
    consolidate.report_verdicts(run.report, [consolidate.judge_replies(jobs, env) for env in jobs.active])
sys.exit(" ".join(run.report.problems + run.report.warnings) or None)
"""

sys.path.append(str(bundled()))
model_server: Any = importlib.import_module("tests.support.model_server")  # which has no types


class Call(NamedTuple):
    part: Part | None
    at_night: bool
    use: ModelUsage


class Model:
    """Answers the server's requests, and bills each."""

    def __init__(self) -> None:
        self.message, self.now, self.at_night = Message(""), 0.0, False
        self.calls: list[Call] = []
        self._cache, self._lock = PromptCache(), threading.Lock()

    def answer(self, request: Json) -> object:
        with self._lock:
            name, part, blocks = respond(request, self.message, round(self.now / SECONDS_A_MESSAGE))
            # A real night judges so few replies that none can count on the cache.
            plain, read, written = (PromptCache() if self.at_night else self._cache).bill(request, self.now)
            output = round(sum(map(tokens_in, blocks)))
            use = ModelUsage(name, request["model"], False, 1, plain, output, read, written)
            self.calls.append(Call(part, self.at_night, use))
        if not blocks:
            return model_server.Fails(400)
        return model_server.Streams(blocks, "tool_use" if blocks[-1]["type"] == "tool_use" else "end_turn")


class Chat:
    def __init__(self, process: subprocess.Popen[str], home: Path, model: Model) -> None:
        self._process, self._home, self._model = process, home, model
        self.sent: list[str] = []
        self._read_turn()

    def send(self, message: Message, key: str = "") -> None:
        self._model.message = message
        self._model.now += SECONDS_A_MESSAGE
        self.sent.append(message.text.format(key=key))
        _transcribe(f"> {self.sent[-1]}\n\n")
        print(self.sent[-1], file=self._process.stdin, flush=True)
        self._read_turn()

    def records(self, *kinds: str) -> list[Json]:
        lines = (line for file in self._home.glob("tracker/*/lesson-*") for line in file.read_bytes().splitlines())
        return [record["data"] for record in map(json.loads, lines) if record["kind"] in kinds]

    def _read_turn(self) -> None:
        assert self._process.stdout
        for event in map(json.loads, self._process.stdout):
            if event["type"] == "error":
                sys.exit(f"A turn failed, so the lesson's cost would mean nothing: {event['content']}")
            if event["type"] == "done":
                return
            _transcribe(event["content"] if event["type"] in ("content", "warning") else "")


def _transcribe(text: str) -> None:
    if "--transcript" in sys.argv:
        print(text, end="", file=sys.stderr)


def play(chat: Chat) -> None:
    short, explained, seen = cycle(ON_SHORT_ANSWERS), cycle(ON_EXPLANATIONS), 0
    for _ in range(QUESTIONS):
        for _ in range(_MOST_STEPS):
            if len(chat.records("question_asked")) == seen:
                chat.send(Message(""))
        asked = chat.records("question_asked")
        if len(asked) == seen:
            sys.exit("The lesson ran out of questions. It needs a textbook.")
        keys, seen = asked[-1]["question"]["keys"], len(asked)
        for message in next(short if keys and len(keys[0].split()) <= _SHORT_WORDS else explained):
            if len(chat.records("question_asked")) == seen:
                referred = len(chat.records("answer_referred"))
                chat.send(message, "".join(keys[:1]))
                if len(chat.records("answer_referred")) > referred:  # it is the learner's to judge, which ends it
                    chat.send(Message("y" if message.answers == "rightly" else "n"))
                    break
    chat.send(Message("/wrap"))


def table(title: str, calls: list[Call], share: float = 1) -> None:
    groups = defaultdict[tuple[str, str], list[ModelUsage]](list)
    for call in calls:
        groups[call.use.purpose, call.use.model].append(call.use)
    if groups:
        print(f"\n{title}")
        for (purpose, model), uses in [*groups.items(), (("total", ""), [call.use for call in calls])]:
            counts = [share * sum(column) for column in zip(*(use[3:] for use in uses), strict=True)]
            prices = [cost(use, Budget()) for use in uses]
            dollars = "unpriced" if None in prices else f"{share * sum(filter(None, prices)):.4f}"
            _row(purpose, model, f"{counts[0]:g}", *(f"{n:,.0f}" for n in (*counts[1:], sum(counts[1:]))), dollars)


def _row(purpose: str, model: str, *figures: str) -> None:
    print(f"  {purpose:<22}{model:<19}" + "".join(f"{figure:>12}" for figure in figures))


def report(calls: list[Call], one_in: int) -> None:
    by_day = [call for call in calls if not call.at_night]
    _row("", "", "calls", "input", "output", "cache read", "cache write", "tokens", "dollars")
    table("The lesson", [call for call in by_day if call.part in ("lesson", "judging")])
    at_night = [call for call in calls if call.at_night]
    table(f"Nightly's judging, on average (1 reply in {one_in}; half the price in a batch)", at_night, 1 / one_in)
    table("Drafting, which was refused, so only its first requests show", [c for c in by_day if c.part == "drafting"])
    table("Refused as unknown, by their keys: add them to KINDS", [call for call in by_day if not call.part])


def main() -> None:
    book = Path(sys.argv[1]) if len(sys.argv) > 1 else None
    if not book or not book.is_file():
        sys.exit("This needs a textbook: make bench-lesson-cost BOOK=physics.epub")
    model, one_in = Model(), 1
    with tempfile.TemporaryDirectory() as folder, model_server.ModelServer() as server:
        server.answer = model.answer
        home = empty_home(Path(folder, "home"))
        timed(YAT, "add", book, "--home", home, settings={"YAT_PROVIDER": "none"})
        if "check_model" in Settings.model_fields:  # with Anthropic's own server, this is the default
            Home(home).config.write_text('check_model = "claude-haiku-5-5"\n')
        settings = ENVIRONMENT | {"YAT_PROVIDER": "anthropic", "YAT_BASE_URL": server.url, "ANTHROPIC_API_KEY": "dummy"}
        command = [YAT, "chat", "--json", "--home", str(home)]
        with subprocess.Popen(command, env=settings, stdin=PIPE, stdout=PIPE, text=True) as process:
            chat = Chat(process, home, model)
            play(chat)
            process.communicate("\n" * _MOST_STEPS)
        if importlib.util.find_spec(_SAMPLING):  # an older yat, measured for comparison, judges during the lesson
            model.at_night, one_in = True, importlib.import_module(_SAMPLING).ONE_IN
            subprocess.run([sys.executable, "-c", _JUDGE_EVERY_REPLY, home], env=settings, check=True)
        verdicts, blocked = chat.records("answer_graded", "gate_judged"), chat.records("guard_blocked")
        replies = [said for said in chat.records("tutor_said") if said["model"]]
    typed = sum(map(bool, chat.sent))
    print(f"{book.name}: {typed} messages and {len(chat.sent) - typed} bare Enters, on {QUESTIONS} questions")
    print(f"{len(verdicts)} verdicts, {len(replies)} replies of the model, {len(blocked)} blocked by the guard\n")
    report(model.calls, one_in)


if __name__ == "__main__":
    main()
