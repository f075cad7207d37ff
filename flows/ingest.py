"""Reads the new and changed files in media/, side by side, and publishes them."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from prefect import flow, get_run_logger, task
from prefect.context import TaskRunContext
from prefect.utilities.annotations import opaque

from yat.extract.extras import is_installed
from yat.home.code_version import code_checksum
from yat.home.paths import Home
from yat.pipeline import ingest as job
from yat.pipeline.run_ledger import Run, RunReport, stage
from yat.sources import changes
from yat.sources.changes import MediaChanges, PendingFile
from yat.sources.media import ExtractedFile, checksum_of, read_file
from yat.text.tokens import counted
from yat.warehouse.publish import WorkingCopy

from .tasks import artifacts
from .tasks.progress import announce
from .tasks.publish import publish
from .tasks.running import HOUR, log, reported_run, results, run_name, threads


@task(name="find changes", task_run_name="find changes", persist_result=False, timeout_seconds=HOUR)
def find_changes(home: Home) -> MediaChanges:
    found = changes.find_changes(home)
    counts = len(found.pending), len(found.removed), found.unchanged
    get_run_logger().info("Files in media/: %d new or changed, %d removed, %d unchanged and so skipped.", *counts)
    return found


def _same_reading(_: TaskRunContext, parameters: dict[str, Any]) -> str:
    file = parameters["file"]
    inputs = [str(file), checksum_of(file.path), code_checksum("extract", "text"), is_installed("ocr")]
    return sha256(json.dumps(inputs).encode()).hexdigest()


@task(
    name="read source",
    task_run_name="read {file.env}/{file.path.name}",
    cache_key_fn=_same_reading,  # so that a run which is killed before it publishes need not read a book again
    persist_result=True,
    timeout_seconds=6 * HOUR,  # OCR takes some 15 seconds a page, and keeps those that it has read
)
def read_source(home: Home, file: PendingFile) -> ExtractedFile:
    beside = ThreadPoolExecutor(1)
    on_progress = partial(announce, "read", str(file.path))
    reading = beside.submit(read_file, home, file.env, file.path, file.encoding, on_progress)
    beside.shutdown(wait=False)
    while not wait([reading], timeout=1).done:  # Prefect's timeout cannot break into a call that is blocked
        pass
    document = reading.result().document
    found = counted(len(document.pages), "page"), counted(len(document.exercises), "exercise")
    get_run_logger().info("Read %s and %s.", *found)
    log(RunReport(warnings=list(document.warnings)))
    return reading.result()


@task(name="stage sources", task_run_name="stage sources", persist_result=False, timeout_seconds=3 * HOUR)
def stage_sources(
    run: Run, report: RunReport, found: MediaChanges, readings: list[ExtractedFile]
) -> WorkingCopy | None:
    artifacts.read(found, readings)
    return job.stage_sources(run, report, found, readings)


def ingest_stage(run: Run) -> WorkingCopy | None:
    with stage(run, "ingest") as report:
        found = find_changes(run.home)
        read = read_source.with_options(result_storage=_readings(run.home))
        reads = {str(file.path): read.submit(run.home, file) for file in found.pending}
        results(reads, report)
        # `opaque` keeps Prefect from going through every block of a book.
        readings: list[Any] = [opaque(future) for future in reads.values() if future.state.is_completed()]
        return stage_sources(run, report, found, readings)
    return None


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
