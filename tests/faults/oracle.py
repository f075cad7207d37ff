"""What must hold after any fault. It knows only what the learner saw, and reads only the published tables."""

import json
import os
import shutil
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from hashlib import sha256

import duckdb

from tests.faults.pupil import glossary, take_lesson
from yat.extract.readers import unwatched
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.pipeline.nightly import run_nightly
from yat.sources.rebuild import rebuild_warehouse


@dataclass
class Turn:
    message: str
    events: list = field(default_factory=list)

    @property
    def is_refused(self):
        return any("was not saved" in event["content"] for event in self.events)

    @property
    def is_acknowledged(self):
        """Any reply at all, unless it says otherwise. A warning may come before the message is taken."""
        return any(event["type"] != "warning" for event in self.events) and not self.is_refused

    @property
    def verdicts(self):
        shown = (event["metadata"] for event in self.events if event["type"] == "content")
        return [metadata["verdict"] for metadata in shown if "verdict" in metadata]

    @property
    def is_whole(self):
        return any(event["type"] == "done" and event["metadata"]["status"] == "completed" for event in self.events)


class Witness:
    def __init__(self, learner, rng, monkeypatch):
        self.learner, self.home, self.rng, self._monkeypatch = learner, learner.home, rng, monkeypatch
        self.lessons, self.sources = {}, {}
        self.now = datetime.fromisoformat(os.environ["YAT_NOW"])

    def move_clock(self, **step):
        self.now += timedelta(**step)
        self._monkeypatch.setenv("YAT_NOW", self.now.isoformat())

    def new_source(self, folder="", chapters=3):
        return self.learner.write(f"{folder}book-{self.rng.randrange(10**9)}.md", glossary(self.rng, chapters))

    def add(self, path):
        self.learner.ok("add", path, "--env", "bees")
        self.saw_added(path)

    def saw_added(self, path):
        self.sources[path.stem] = sha256(path.read_bytes()).hexdigest()

    def lesson(self, turns=8, before_turn=lambda turn: None, *, code=0):
        """In this process. Returns its turns, the opener first."""
        outcome = self.learner.run(program=partial(take_lesson, self.rng.random(), turns, before_turn))
        assert code in (None, outcome.code), outcome.err
        return self.saw(outcome.out)

    def saw(self, output):
        """Takes what a lesson printed, up to the last whole line."""
        assert "failed unexpectedly" not in output
        turns = [Turn("")]
        for line in map(json.loads, output.split("\n")[:-1]):
            turns.append(Turn(line["sent"])) if "sent" in line else turns[-1].events.append(line)
        if turns[0].events:
            self.lessons[turns[0].events[0]["lesson"]] = turns[1:]
        return turns

    def heals(self, *, quarantined=0):
        """The next run succeeds, and leaves a warehouse that is whole. Returns its report."""
        report = run_nightly(self.home)
        assert not report.problems
        self.check(quarantined=quarantined)
        return report

    def check(self, *, quarantined=0):
        tables = rows_of(self.home)
        assert quarantined in (None, len(tables["quarantine"])), tables["quarantine"]
        self._check_lessons(tables)
        published = {row["stem"]: row["sha256"] for row in tables["sources"]}
        assert self.sources.items() <= published.items(), "a source that was added is lost"
        assert len(set(published.values())) == len(published), "a source counts twice"
        place = {row["id"]: (row["written_at"], row["id"]) for row in tables["records"]}
        for row in tables["records"]:
            assert all(place[cited] < place[row["id"]] for cited in row["cites"]), f"folded before its cause: {row}"
        rebuilt = self._rebuilt()
        for name, rows in rows_of(rebuilt).items():
            assert tables[name] == rows, f"{name} differs from a rebuild"
        assert _indexes(self.home) == _indexes(rebuilt)

    def _check_lessons(self, tables):
        said, verdicts, graded = defaultdict(list), defaultdict(list), []
        attempts = {row["record_id"]: row for row in tables["attempts"]}
        for row in sorted(tables["records"], key=lambda row: (row["written_at"], row["id"])):
            if row["kind"] == "learner_said":
                said[row["lesson"]].append(row)
            elif row["id"] in attempts:
                verdicts[row["lesson"]].append(attempts[row["id"]]["verdict"])
                graded.append(row["cites"][-1])
        assert len(set(graded)) == len(graded) == len(tables["attempts"]), "an answer counts twice"
        for lesson, turns in self.lessons.items():
            sent = [turn for turn in turns if not turn.is_refused]
            texts = [json.loads(row["data"])["text"] for row in said[lesson]]
            assert texts == [turn.message for turn in sent][: len(texts)], "a message is lost, or counts twice"
            assert len(texts) >= sum(turn.is_acknowledged for turn in sent), "an acknowledged message is lost"
            shown = [verdict for turn in sent for verdict in turn.verdicts]
            counted = verdicts[lesson]
            if all(turn.is_whole for turn in sent):
                assert counted == shown, "a verdict is lost, or counts twice"
            else:  # a turn that was cut short may have saved a verdict that it never showed
                rest = iter(counted)
                assert all(verdict in rest for verdict in shown), "a verdict is lost"
                assert len(counted) - len(shown) <= sum(not turn.is_whole for turn in sent)

    def _rebuilt(self):
        copy = Home(self.learner.folder / "rebuilt")
        shutil.rmtree(copy.root, ignore_errors=True)
        shutil.copytree(self.home.root, copy.root, ignore=shutil.ignore_patterns("warehouse", "out", ".prefect"))
        assert not rebuild_warehouse(copy, Clock.of(load_settings(copy)), unwatched)
        return copy


def rows_of(home):
    """Every documented table and view, read whole by a plain DuckDB client."""
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute(f"ATTACH '{home.warehouse}' AS yat (READ_ONLY); USE yat")
        tables = {}
        for (name,) in connection.execute("SHOW TABLES").fetchall():
            result = connection.execute(f"FROM {name}")
            columns = [column[0] for column in result.description]
            tables[name] = sorted((dict(zip(columns, row, strict=True)) for row in result.fetchall()), key=repr)
        return tables


def stays_readable(home, before):
    """Straight after a fault: the warehouse reads, and has all that it had. Returns its rows."""
    after = rows_of(home)
    for table, key in (("records", "id"), ("sources", "stem")):
        assert {row[key] for row in before[table]} <= {row[key] for row in after[table]}, f"it has lost {table}"
    return after


def _indexes(home):
    return {path.name: path.read_bytes() for path in (home.root / "media" / "out").glob("*/[!.]*")}
