"""Makes homes with years of history, for the benchmarks. docs/measurements.md has the method."""

import re
import shutil
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from timing import YAT, timed

from yat.evals.simulation.demo import ENV
from yat.extract.readers import extract
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.records.journal import Journal
from yat.records.kinds import FlowFinished, FlowStarted
from yat.sources.media import ExtractedFile, PendingFile, keep_copy
from yat.sources.storing import store
from yat.warehouse.flow_runs import NIGHTLY, RUN_FILES, STAGES
from yat.warehouse.load.records import load_records
from yat.warehouse.publish import publishing

DAYS, PAGES = 1825, 100_000
_ID = re.compile(rb'"([0-9a-f]{14})[0-9a-f]{6}"')
_AT = re.compile(rb'"at":"([^"]+)"')


def five_years(root: Path) -> Home:
    """The demo's lessons, and the ledger of a run on every night. They take minutes, so they are made once."""
    kept = Path(sys.prefix, "five-years")
    if not kept.exists():
        print(f"Simulating five years of lessons in {kept}. This takes minutes.", file=sys.stderr)
        timed(YAT, "demo", "--days", str(DAYS), "--home", root)
        add_nights(Home(root))
        shutil.move(root, kept)
    return Home(shutil.copytree(kept, root))


def add_nights(home: Home) -> None:
    for days in range(DAYS, 0, -1):
        journal = Journal(home.tracker, Clock(datetime.now(UTC) - timedelta(days)), RUN_FILES)
        for flow in (NIGHTLY, *STAGES):
            started = journal.append(FlowStarted(flow=flow))
            journal.append(FlowFinished(flow=flow, status="completed"), cites=[started.id])


def with_records(home: Home, root: Path, wanted: int) -> Home:
    """A copy with no warehouse, in which every lesson is repeated, a minute earlier each time, in the same env."""
    copy = Home(shutil.copytree(home.root, root, ignore=shutil.ignore_patterns("warehouse", "traces", "prefect")))
    lessons = {path: path.read_bytes() for path in sorted(copy.tracker.rglob("lesson-*.jsonl"))}
    count, number = sum(path.read_bytes().count(b"\n") for path in copy.tracker.rglob("*.jsonl")), 0
    while count < wanted:
        number += 1
        for path, content in lessons.items():
            if count < wanted:
                path.with_stem(f"{path.stem[:-6]}{number:06x}").write_bytes(_sat_again(content, number))
                count += content.count(b"\n")
    return copy


def _sat_again(lesson: bytes, number: int) -> bytes:
    for at in set(_AT.findall(lesson)):
        earlier = datetime.fromisoformat(at.decode()) - timedelta(minutes=number)
        lesson = lesson.replace(at, earlier.isoformat().encode())
    return _ID.sub(rb'"\g<1>%06x"' % number, lesson)


def add_library(home: Home, book: Path) -> None:
    """Copies of one book, with its whole outline. It is read once, which saves a quarter of an hour."""
    document, readings = extract(book), []
    for number in range(-(-PAGES // len(document.pages))):
        path = home.media(ENV) / f"volume-{number}{book.suffix}"
        path.write_bytes(book.read_bytes() + b"\n" * (number + 1))
        titled = replace(document, title=f"Volume {number}")
        readings.append(ExtractedFile(PendingFile(ENV, path), keep_copy(home, path).stem, titled))
    with publishing(home, Clock()) as staged:
        store(staged, home, Journal(home.tracker, Clock(), "add"), readings, "learner")
        load_records(staged, home)
