"""Writes back the records that a journal file lost when an older copy of it took its place, as a sync tool may do."""

import os
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import takewhile
from pathlib import Path

from yat.errors import YatError
from yat.home.paths import Home, write_whole
from yat.records.journal import sync_folder
from yat.records.loss_notices import leave_notice
from yat.records.record import parse_record
from yat.records.scan import Scan
from yat.warehouse.connection import Connection, Warehouse
from yat.warehouse.unpublished_records import Tail, records_with


def rescue_records(home: Home) -> bool:
    """Before a reload of the journal, which would drop the last copy of them, or any other use of it.

    Returns whether there were any, and leaves a notice for each file. Only a lost end is put back: a file that was
    deleted, or a line taken from its middle, is someone's own doing.
    """
    found = _to_rescue(home)
    for file, copy, lines in found:
        write_whole(copy, lines)
        sync_folder(copy.parent)
        leave_notice(
            home.tracker,
            f"tracker/{file} had lost its end, as if an older copy had replaced it. The records are back, "
            f"in {copy.name}. To erase a lesson, use `yat forget`.",
        )
    return bool(found)


def files_cut_short(home: Home) -> list[str]:
    """Those that `rescue_records` would make good."""
    return [file for file, _, _ in _to_rescue(home)]


def _to_rescue(home: Home) -> list[tuple[str, Path, bytes]]:
    found = []
    with Warehouse(home.warehouse).read() as connection:
        if not connection:
            return []
        for file in _shrunk(connection, home.tracker):
            path = home.tracker / file
            lost = records_with(connection, Tail(Scan(), from_scratch=False), "id", _lost_end(connection, path, file))
            lines = b"".join(record.as_line() + b"\n" for record in lost)
            # A file of its own, since the first one's writer may still be at work.
            copy = path.with_stem(f"{path.stem}-rescued-{sha256(lines).hexdigest()[:8]}")
            if lost and not copy.exists():
                found.append((file, copy, lines))
    return found


def _shrunk(connection: Connection, tracker: Path) -> Iterator[str]:
    for file, size in connection.execute("SELECT file, byte_offset FROM internal.bookmarks").fetchall():
        try:
            if os.stat(f"{tracker}/{file}").st_size < size:  # noqa: PTH116 - a Path for each trebles the time
                yield file
        except FileNotFoundError:
            continue


def _lost_end(connection: Connection, path: Path, file: str) -> list[str]:
    left = set()
    for line in path.read_bytes().decode("utf-8-sig", errors="replace").split("\n"):
        with suppress(YatError):
            left.add(parse_record(line).id)
    published = connection.execute("SELECT id FROM records WHERE file = ? ORDER BY line DESC", [file]).fetchall()
    return list(takewhile(lambda name: name not in left, (name for (name,) in published)))
