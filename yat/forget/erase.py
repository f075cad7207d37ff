"""Carries out an erasure plan, in an order that lets a second run finish whatever a first one began."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from yat.errors import YatError
from yat.extract.readers import Watch
from yat.forget.in_deeptutor import erase_in_deeptutor
from yat.forget.journal_lines import JournalLine, write_lines
from yat.forget.plan import ErasurePlan, line_hash
from yat.forget.unfinished import ErasureIntent, drop_intent, keep_intent
from yat.home.home_lock import alone_in
from yat.home.paths import Home, replacing
from yat.home.settings import Clock
from yat.pipeline.crash_recovery import delete, scratch_in
from yat.pipeline.run_ledger import ANY_RUN
from yat.records.journal import Journal, new_id
from yat.records.kinds import Forgotten
from yat.retro.files import scrub
from yat.sources.rebuild import rebuild_warehouse
from yat.warehouse.flow_runs import ERASING, UNASKED, lock_file

_LOCK = ".lock"
_PROBE_SECONDS = 1  # a page that asks whether a run is going holds its lock for a moment
_UPDATE_SECONDS = 60  # the web app updates and runs things unasked, and that must not refuse an erasure


@contextmanager
def undisturbed(home: Home) -> Iterator[None]:
    """Held from the plan to its end, so that what goes is what was shown."""
    first = [lock_file(home, name) for name in (ERASING, UNASKED)] if home.root.is_dir() else []
    any_run = lock_file(home, ANY_RUN)
    with ExitStack() as locks:
        for lock in first:
            locks.enter_context(_within(_UPDATE_SECONDS, lock))
        locks.enter_context(alone_in(home))
        for lock in {any_run, *any_run.parent.glob("*"), *home.prefect.glob(_LOCK)} - {*first} if first else ():
            locks.enter_context(_within(_PROBE_SECONDS, lock))
        yield


def erase(home: Home, clock: Clock, plan: ErasurePlan, watch: Watch) -> list[str]:
    """Returns warnings."""
    intent = plan.intent
    home.warehouse.parent.mkdir(exist_ok=True)
    with _within(_UPDATE_SECONDS, home.warehouse.with_name(_LOCK)):
        keep_intent(home, intent)
        Journal(home.tracker, clock, "forget").append_all(plan.left_out, env=intent.target.env)
        for path in _caches(home):
            delete(path)
        # Files before records: it is the records that say which files to look for.
        for path, content in (plan.screens | plan.files).items():
            delete(path) if content is None else _write(path, content)
        warnings = [warning for held in plan.in_deeptutor for warning in erase_in_deeptutor(home, held)]
        _rewrite_journal(home, plan)
        scrub(home, set(intent.erased))
        if not intent.is_recorded:
            Journal(home.tracker, clock, "forget").append(
                Forgotten(what=intent.target.what, records=len(intent.erased))
            )
            keep_intent(home, intent.model_copy(update={"is_recorded": True}))
    try:
        warnings += rebuild_warehouse(home, clock, watch)
    except YatError as error:
        warnings.append(f"It is erased, but search and the charts are not up to date yet. {error}")
    drop_intent(home, intent.target)
    return warnings


@contextmanager
def _within(seconds: float, lock: Path) -> Iterator[None]:
    try:
        held = FileLock(lock).acquire(timeout=seconds)
    except Timeout:
        raise YatError(
            "A background job, `yat serve` or another command is at work in this home, so nothing was erased. "
            "Let it end, or stop it, and try again."
        ) from None
    with held:
        yield


def _caches(home: Home) -> list[Path]:
    """Whole files, since a database keeps deleted rows in its free blocks; and what killed commands left behind."""
    folder = home.warehouse.parent
    # A link may lead to a folder, as on a larger disk, that holds other things too.
    patterns = ("yat.duckdb*", "staging.*", ".seal-*") if folder.is_symlink() else ("*",)
    databases = [*(path for pattern in patterns for path in folder.glob(pattern)), *home.prefect.glob("*")]
    return [
        *(path for path in databases if path.name != _LOCK),
        *home.root.glob("due.log"),
        home.batch_replies,
        *scratch_in(home),
    ]


def _write(path: Path, content: bytes) -> None:
    with replacing(path.resolve()) as scratch:
        scratch.write_bytes(content)
        shutil.copymode(path, scratch)


def _rewrite_journal(home: Home, plan: ErasurePlan) -> None:
    """The newest file first, so that a kill seldom leaves a record without what it cites."""

    def newest(path: Path) -> list[tuple[datetime, str]]:
        return sorted(line.record.order for line in plan.lines[path] if line.record)[-1:]

    for path in sorted(plan.lines, key=newest, reverse=True):
        old = plan.lines[path]
        new = [raw for line in old if (raw := _what_is_left(line, plan.intent))]
        if new != [line.raw for line in old]:
            write_lines(path, new)
        if path.exists() and path.stem.removeprefix("lesson-") in plan.intent.lessons:
            path.rename(path.with_name(f"forget-{new_id()}.jsonl"))
        if path.parent != home.tracker and not any(path.parent.iterdir()):
            path.parent.rmdir()


def _what_is_left(line: JournalLine, intent: ErasureIntent) -> bytes | None:
    if not line.record:
        return None if line_hash(line.raw) in intent.bad_lines else line.raw
    if line.record.id in intent.erased:
        return None
    rewritten = intent.rewritten.get(line.record.id)
    return rewritten.as_line() if rewritten else line.raw
