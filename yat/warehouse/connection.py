"""Opens the warehouse: read-only, and so that a publish can always take its place."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from yat.errors import YatError
from yat.home.code_version import code_checksum
from yat.home.paths import bundled
from yat.warehouse.checksum import DamagedError, discard_if_damaged

Connection = duckdb.DuckDBPyConnection

_VIEWS = ("views.sql", "charts.sql")
# All the code that decides what a warehouse holds. It is read now, since an upgrade may replace it under a server.
_CODE = code_checksum("extract", "home", "records", "rules", "text", "warehouse")
# Starting DuckDB takes ten times as long as opening the file, so readers take turns with the ones already started.
_idle_engines: list[Connection] = []
ONE_OF = "IN (SELECT unnest(?::JSON::VARCHAR[]))"


@cache
def sql_file(name: str) -> str:
    return (bundled() / "warehouse" / name).read_text(encoding="utf-8")


def _format() -> str:
    return sha256((_CODE + "".join(map(sql_file, ("schema.sql", *_VIEWS)))).encode()).hexdigest()


def connect(**settings: str) -> Connection:
    # DuckDB would otherwise fetch extensions from the internet when a query names one.
    offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    return duckdb.connect(config={**offline, **settings})


@contextmanager
def interruptible() -> Iterator[None]:
    """DuckDB turns a Ctrl-C in mid-query into a RuntimeError. This turns it back."""
    try:
        yield
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


def attach(connection: Connection, path: Path, options: str, alias: str = "yat") -> None:
    """Opening the file by ATTACH, not by connect(), is what lets a process see a newly published one."""
    with spelled_for_duckdb(path) as name:
        literal = name.replace("'", "''")  # ATTACH takes no parameters
        connection.execute(f"ATTACH '{literal}' AS {alias} ({options}); USE {alias}")


@contextmanager
def spelled_for_duckdb(path: Path) -> Iterator[str]:
    """DuckDB takes a backslash for a slash on every system, so a folder that has one is reached through a link."""
    if os.name == "nt" or "\\" not in str(path):
        yield str(path)
        return
    with TemporaryDirectory(prefix="yat-link-") as folder:
        Path(folder, "to").symlink_to(path.parent.absolute())
        yield f"{folder}/to/{path.name}"


def create_schema(connection: Connection) -> None:
    connection.execute(sql_file("schema.sql"))
    connection.execute("INSERT INTO internal.build (format) VALUES (?)", [_format()])


def create_views(connection: Connection) -> None:
    for name in _VIEWS:
        connection.execute(sql_file(name))


def _take_engine() -> Connection:
    try:
        return _idle_engines.pop()
    except IndexError:
        # Its queries are small. Threads, and making a join of a short IN list, would double the time of a lookup's.
        return connect(threads="1", disabled_optimizers="in_clause")


class Warehouse:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._engine: Connection | None = None  # only while the file is open
        self._depth = 0
        self._reader: Connection | None = None
        self._stays_open = False
        self._opened: tuple[int, ...] | None = None  # the stamp of the reader's file
        self._has_other_format = False

    def stay_open(self) -> None:
        """Until `let_go`, a read opens the file only if it has changed. That halves the time of a lesson's turn."""
        self._stays_open = os.name != "nt"  # where an open file cannot be replaced

    def let_go(self) -> None:
        self._stays_open = False
        if not self._depth:
            self._detach()

    @contextmanager
    def held_open(self) -> Iterator["Warehouse"]:
        """Unlike a read around the block, it sees each publish."""
        self.stay_open()
        try:
            yield self
        finally:
            self.let_go()

    @contextmanager
    def read(self) -> Iterator[Connection | None]:
        """None if there is no warehouse that this version can use.

        Nested reads see one and the same file, and only they get the same connection.
        """
        self._depth += 1
        try:
            with interruptible():
                if self._depth == 1 and ((stamp := self._stamp()) != self._opened or not self._reader):
                    self._reader, self._opened = self._attach(), stamp
                yield self._reader
        except duckdb.Error as error:  # damage has no class of its own, so the checksum decides
            if not (self._reader and (discard_if_damaged(self.path) or not self.path.exists())):
                raise
            self._reader = self._engine = None  # so that a read which is open around this one goes on without it
            raise DamagedError(self.path) from error
        finally:
            self._depth -= 1
            if not self._depth and not (self._stays_open and self._reader):
                with interruptible():
                    self._detach()

    @contextmanager
    def need(self) -> Iterator[Connection]:
        with self.read() as connection:
            if connection is None:
                raise YatError(f"There is no readable warehouse at {self.path}. `yat run nightly` builds it.")
            yield connection

    @contextmanager
    def sandboxed(self) -> Iterator[Connection]:
        """As `need`, for SQL that must reach no other file."""
        with self.need() as connection:
            self._engine = None  # the setting cannot be undone, so no other reader may get this engine
            yield connection.execute("SET enable_external_access = false")

    def is_usable(self) -> bool:
        with self.read() as connection:
            return connection is not None

    def is_from_another_release(self) -> bool:
        return not self.is_usable() and self._has_other_format

    def _stamp(self) -> tuple[int, ...] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_ctime_ns

    def _attach(self) -> Connection | None:
        self._has_other_format = False
        try:
            self._detach()
            if not self._stamp():
                return None
            self._engine = engine = _take_engine()
            attach(engine, self.path, "READ_ONLY")
            self._has_other_format = engine.execute("SELECT format FROM internal.build").fetchall() != [(_format(),)]
            return None if self._has_other_format else engine.cursor().execute("USE yat")
        except duckdb.Error:
            return None

    def _detach(self) -> None:
        reader, engine = self._reader, self._engine
        self._opened = self._reader = self._engine = None
        if reader:
            reader.close()
        if engine:
            with suppress(duckdb.Error):  # an engine that a damaged file has broken is dropped
                _idle_engines.append(engine.execute("USE memory; DETACH DATABASE IF EXISTS yat"))


def listed(values: Iterable[str]) -> str:
    """Many strings as the one parameter of `ONE_OF`. DuckDB takes JSON far sooner than a Python list."""
    return json.dumps(list(values))
