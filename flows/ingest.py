"""Reads the new and changed files in media/ and the linked folders, side by side, and publishes them."""

import json
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from prefect import flow, get_run_logger, task
from prefect.context import TaskRunContext
from prefect.utilities.annotations import opaque

from yat.errors import YatError
from yat.extract.extras import is_installed
from yat.extract.readers import unwatched
from yat.home.code_version import code_checksum
from yat.home.paths import Home
from yat.pipeline import ingest as job
from yat.pipeline.run_ledger import Run, RunReport, stage
from yat.sources import changes
from yat.sources.changes import MediaChanges
from yat.sources.media import SMALL_BYTES, PendingFile, Readings, checksum_of, read_files, size_of
from yat.text.tokens import counted
from yat.warehouse.publish import WorkingCopy

from .tasks import artifacts
from .tasks.progress import announce
from .tasks.publish import publish
from .tasks.running import HOUR, log, reported_run, results, run_name, threads

_FEW, _TOGETHER = 20, 1000  # a task costs as much as ten small notes, so more than a few of those share one


@task(name="find changes", task_run_name="find changes", persist_result=False, timeout_seconds=HOUR)
def find_changes(home: Home) -> MediaChanges:
    found = changes.find_changes(home, follow=True)
    removed = len(found.removed) + sum(len(one.deleted) for one in found.followed.values())
    counts = len(found.pending), removed, found.unchanged
    get_run_logger().info("Files: %d new or changed, %d removed, %d unchanged and so skipped.", *counts)
    return found


def _same_reading(_: TaskRunContext, parameters: dict[str, Any]) -> str:
    # Without the stem, which a new file has once the killed run has recorded it.
    files = [(str(replace(file, stem="")), checksum_of(file.path)) for file in parameters["files"]]
    return sha256(json.dumps([files, code_checksum("extract", "text"), is_installed("ocr")]).encode()).hexdigest()


@task(
    name="read source",
    task_run_name="read {what}",
    cache_key_fn=_same_reading,  # so that a run which is killed before it publishes need not read a book again
    persist_result=True,
    timeout_seconds=6 * HOUR,  # OCR takes some 15 seconds a page, and keeps those that it has read
)
def read_source(home: Home, what: str, files: list[PendingFile]) -> Readings:
    beside = ThreadPoolExecutor(1)
    watch = (lambda path: partial(announce, "read", str(path))) if len(files) == 1 else unwatched
    reading = beside.submit(read_files, home, files, watch)
    beside.shutdown(wait=False)
    while not wait([reading], timeout=1).done:  # Prefect's timeout cannot break into a call that is blocked
        pass
    found = reading.result()
    if len(files) == 1 and found.failed and not files[0].folder:
        raise YatError(found.failed[0][1])
    documents = [one.document for one in found.read]
    pages, exercises = sum(len(one.pages) for one in documents), sum(len(one.exercises) for one in documents)
    get_run_logger().info("Read %s and %s.", counted(pages, "page"), counted(exercises, "exercise"))
    log(RunReport(warnings=[warning for one in documents for warning in one.warnings]))
    return found


@task(name="stage sources", task_run_name="stage sources", persist_result=False, timeout_seconds=3 * HOUR)
def stage_sources(run: Run, report: RunReport, found: MediaChanges, parts: list[Readings]) -> WorkingCopy | None:
    readings = Readings()
    for part in parts:
        readings.include(part)
    artifacts.read(found, readings)
    return job.stage_sources(run, report, found, readings)


def ingest_stage(run: Run) -> WorkingCopy | None:
    with stage(run, "ingest") as report:
        found = find_changes(run.home)
        read = read_source.with_options(result_storage=_readings(run.home))
        reads = {key: read.submit(run.home, what, files) for key, what, files in _shares(found.pending)}
        results(reads, report)
        parts = [_whole(future) for future in reads.values() if future.state.is_completed()]
        return stage_sources(run, report, _whole(found), parts)
    return None


def _whole(argument: object) -> Any:
    """Keeps Prefect from going through every file of a vault, and every block of a book."""
    return opaque(argument)


def _shares(files: list[PendingFile]) -> Iterator[tuple[str, str, list[PendingFile]]]:
    """The files of each task, with what a report and the task call them."""
    small = [file for file in files if size_of(file.path) < SMALL_BYTES]
    together = set(small) if len(small) > _FEW else set()
    for file in (file for file in files if file not in together):
        yield str(file.path) + f" for {file.env}" * bool(file.folder), f"{file.env}/{file.path.name}", [file]
    for start in range(0, len(together), _TOGETHER):
        some = small[start : start + _TOGETHER]
        what = f"{some[0].env}/{some[0].path.name} and {len(some) - 1:,} more"
        yield f"{some[0].path} in {some[0].env} and others", what, some


def _readings(home: Home) -> Path:
    return home.prefect / "readings"


def drop_readings(home: Home) -> None:
    shutil.rmtree(_readings(home), ignore_errors=True)


@flow(name="ingest", flow_run_name=run_name, task_runner=threads(), persist_result=False)
def ingest(home: Path) -> RunReport:
    with reported_run(home, "ingest") as run:
        publish(run, ingest_stage(run))
        drop_readings(run.home)
    return run.report
