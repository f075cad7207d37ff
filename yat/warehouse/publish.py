"""Publishes the warehouse: under one lock, it writes a staging copy, closes it, and renames it into place."""

import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import duckdb
from filelock import FileLock, Timeout

from yat.errors import YatError
from yat.home.paths import Home, move_over
from yat.home.settings import Clock
from yat.records.journal import sync_folder
from yat.warehouse.checks.holding_back import PUBLISHED, CheckFailedError, hold_back
from yat.warehouse.checks.invariants import check_invariants
from yat.warehouse.checks.suites import all_suites
from yat.warehouse.checksum import DamagedError, checksum_file_of, discard_if_damaged, replacing_checksum
from yat.warehouse.connection import Connection, Warehouse, attach, connect, create_schema, create_views

_LOCK_WAIT_SECONDS = 600
_EDITION = "SELECT edition FROM internal.build"
_SOURCES = "FROM sources ORDER BY ALL"
# The version lets DuckDB 1.5 tools open the file. A change rewrites its whole group of rows, and a group of the
# default size would hold every page of a large library.
_STORAGE = "STORAGE_VERSION 'v1.5.0', ROW_GROUP_SIZE 2048"


@dataclass(frozen=True)
class WorkingCopy:
    """A run's own copy of the warehouse, with the sources that it has read. Its steps read that until it publishes."""

    path: Path
    redo: Callable[[Connection], object]  # makes the same changes, if someone else has published in the meantime


@contextmanager
def publishing(home: Home, clock: Clock, working_copy: WorkingCopy | None = None) -> Iterator[Connection]:
    """Yields a staged copy of the warehouse. If the block raises, the last good one stays in place.

    If the block changes an env's sources and they fail a check, those stay as they were, and this raises after the
    rest is published. `load_records` sees to the records' checks.
    """
    target, staging, held_back = home.warehouse, home.staged_warehouse, []
    with _writing(target):
        try:
            is_current = working_copy and _is_based_on(working_copy.path, target)
            with _staged(target, staging, working_copy.path if working_copy and is_current else None) as connection:
                if working_copy and not is_current:
                    working_copy.redo(connection)
                sources = connection.execute(_SOURCES).fetchall()
                yield connection
                if connection.execute(_SOURCES).fetchall() != sources:
                    suites = (suite for suite in all_suites() if suite.holds_back == "sources")
                    held_back = hold_back(connection, check_invariants(connection, suites))
                _date(connection, clock)
                connection.execute("UPDATE internal.build SET edition = uuid()")
            _put_in_place(staging, target)
        finally:
            _remove(staging)
    if held_back:
        raise CheckFailedError(" ".join(held_back))


def working_copy_path(home: Home) -> Path:
    return home.warehouse.with_name("staging.run.duckdb")


@contextmanager
def making_working_copy(home: Home, clock: Clock) -> Iterator[Connection]:
    """The lock is held for this block only, so that a run which waits for a model holds up no other writer."""
    with _writing(home.warehouse), _staged(home.warehouse, working_copy_path(home)) as connection:
        yield connection
        _date(connection, clock)


def drop_working_copy(home: Home) -> None:
    _remove(working_copy_path(home))


def _date(connection: Connection, clock: Clock) -> None:
    connection.execute("UPDATE internal.build SET published_at = ?", [clock.now().replace(tzinfo=None)])


def _is_based_on(copy: Path, target: Path) -> bool:
    with Warehouse(copy).read() as own, Warehouse(target).read() as published:
        if not (own and published):
            return own is not None
        return own.execute(_EDITION).fetchall() == published.execute(_EDITION).fetchall()


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with FileLock(target.with_name(".lock"), timeout=_LOCK_WAIT_SECONDS):
            yield
    except Timeout:
        raise YatError(
            "Another yat process has been updating your data for ten minutes. Stop it, or try later."
        ) from None
    except (duckdb.ConstraintException, duckdb.OperationalError, duckdb.FatalException) as error:
        raise YatError(
            f"yat's database could not be written, so it stays as it was: {error} "
            f"If the disk has room, delete {target} and run `yat run nightly`."
        ) from error


@contextmanager
def _writable(staging: Path) -> Iterator[Path]:
    """Yields where DuckDB can write the file. It misplaces its log if the path has a ?, even behind a link."""
    if os.name == "nt" or "?" not in str(staging.resolve()):
        yield staging
        return
    prefix = f"yat-staging-{sha256(os.fsencode(staging)).hexdigest()[:12]}-"
    for left_by_a_kill in Path(gettempdir()).glob(f"{prefix}*"):
        shutil.rmtree(left_by_a_kill, ignore_errors=True)
    with TemporaryDirectory(prefix=prefix) as folder:
        yield Path(folder, staging.name)
        shutil.move(Path(folder, staging.name), staging)


@contextmanager
def _staged(target: Path, staging: Path, made_already: Path | None = None) -> Iterator[Connection]:
    _remove(staging)
    is_update = Warehouse(target).is_usable()
    with _writable(staging) as draft:
        if made_already:
            shutil.move(made_already, draft)
        elif is_update:
            _copy_if_sound(target, draft)
        with _flushing(draft), closing(connect()) as connection:
            if is_update:
                attach(connection, target, "READ_ONLY", PUBLISHED)
            attach(connection, draft, _STORAGE)
            connection.begin()
            if not (is_update or made_already):
                create_schema(connection)
                create_views(connection)
            yield connection
            connection.commit()
            connection.execute("CHECKPOINT")


@contextmanager
def _flushing(draft: Path) -> Iterator[None]:
    """Writes a large copy out to the disk during the block, so that the commit need not wait for all of it."""
    if os.name == "nt" or not draft.exists():  # there, DuckDB cannot open a file that is open already
        yield
        return
    with draft.open("rb") as file, ThreadPoolExecutor(1) as beside:
        flushed = beside.submit(os.fsync, file.fileno())
        yield
    flushed.result()


def _copy_if_sound(target: Path, staging: Path) -> None:
    # The checksum is taken while the disk is busy, here and below.
    with ThreadPoolExecutor(1) as beside:
        copied = beside.submit(shutil.copyfile, target, staging)
        if discard_if_damaged(target):
            raise DamagedError(target)  # not a new one, since the caller counts on the sources in the old
        copied.result()


def _put_in_place(staging: Path, target: Path) -> None:
    with ThreadPoolExecutor(1) as beside, staging.open("r+b") as file:
        checksum_file = beside.submit(checksum_file_of, staging)
        os.fsync(file.fileno())
    _log_of(target).unlink(missing_ok=True)  # another client's leftover would be replayed into ours
    with replacing_checksum(checksum_file.result()):
        move_over(staging, target)
        sync_folder(target.parent)


def _log_of(database: Path) -> Path:
    return database.with_name(database.name + ".wal")


def _remove(database: Path) -> None:
    database.unlink(missing_ok=True)
    _log_of(database).unlink(missing_ok=True)
