"""Drives yat as a learner or a script does: through its commands."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from tests.support.books import NOTES
from yat.cli.app import run
from yat.home.env.env_file import set_keys
from yat.home.paths import Home

YAT = str(Path(sys.executable).with_name("yat"))


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Turn(list):
    @property
    def text(self):
        return "".join(event["content"] for event in self if event["type"] == "content")

    def cited(self, style):
        """The locations behind the events of this style."""
        return [event["metadata"].get("location") for event in self if event["metadata"].get("style") == style]

    def of(self, kind):
        """The content of the events of this type or style."""
        return "".join(event["content"] for event in self if kind in (event["type"], event["metadata"].get("style")))


def turns_in(output):
    turns = [Turn()]
    for event in map(json.loads, output.splitlines()):
        turns[-1].append(event)
        if event["type"] == "done":
            turns.append(Turn())
    assert not turns[-1], "a turn did not end with `done`"
    return turns[:-1]


class Learner:
    def __init__(self, folder, monkeypatch):
        self.folder, self.home, self._monkeypatch = folder, Home(folder / "home"), monkeypatch
        self.ok("env", "new", "bees")
        set_keys(self.home.envs / "bees", {"scheduler": "ladder"})  # whose dates a reader can work out

    def run(self, *arguments, stdin="", program=run):
        out, err = io.StringIO(), io.StringIO()
        with self._monkeypatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
            patch.setattr(sys, "argv", ["yat", *map(str, arguments)])
            patch.setattr(
                sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode()))
            )
            try:
                program()
            except SystemExit as stop:
                code = stop.code
        printed = out.getvalue() + err.getvalue()
        assert "failed unexpectedly" not in printed, printed[printed.find("failed unexpectedly") :][:300]
        return Outcome(int(code or 0), out.getvalue(), err.getvalue())

    def ok(self, *arguments, **options):
        outcome = self.run(*arguments, **options)
        assert outcome.code == 0, outcome.err
        return outcome

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def add_notes(self, text=NOTES, name="notes.md"):
        return self.ok("add", self.write(name, text), "--env", "bees")

    def edit_env(self, text, env="bees"):
        self.write(f"home/envs/{env}/env.toml", text)

    def on(self, day):
        return self.set_clock(f"2027-03-{day:02}T09:00")

    def set_clock(self, now):
        self._monkeypatch.setenv("YAT_NOW", now)
        return self

    def chat(self, *messages, env="bees"):
        lines = "".join(f"{message}\n" for message in messages)
        return turns_in(self.ok("chat", "--json", *["--env", env] * bool(env), stdin=lines).out)

    def sql(self, query):
        return [tuple(row.values()) for row in self.ok("sql", query, "--json").json]

    def lookup(self, query):
        return [hit["location"] for hit in self.ok("lookup", query, "--env", "bees", "--json").json]

    def records(self, kind=None):
        lines = [line for path in self.home.tracker.rglob("*.jsonl") for line in path.read_bytes().splitlines()]
        records = sorted(map(json.loads, lines), key=lambda record: record["id"])
        return [record for record in records if kind in (None, record["kind"])]

    def point(self, name, *options):
        return self.ok("mastery", "why", name, "--json", *options).json

    def states(self):
        return {point["point"]: point["state"] for point in self.ok("mastery", "--json").json["points"]}

    def answer_all(self, opener, limit=40):
        """Answers each question that has a key from its sealed record, until there is none. Returns the questions."""
        answered, question = [], self.ok("practice", *opener.split(), "--json").json["question"]
        while question and not question["ideas"] and len(answered) < limit:
            sealed = next(r for r in self.records("question_asked") if r["id"] == question["record_id"])
            answered.append(question)
            question = self.ok("practice", "answer", sealed["data"]["question"]["keys"][0], "--json").json["question"]
        return answered

    def write_map(self, text):
        self.write("home/envs/bees/map.toml", text)

    def verdicts(self):
        return [record["data"]["verdict"] for record in self.records() if "verdict" in record["data"]]

    def lesson_file(self):
        return max(self.home.tracker.rglob("lesson-*.jsonl"))
