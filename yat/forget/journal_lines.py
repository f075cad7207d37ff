"""Reads and rewrites the journal line by line, bad lines too. Nothing else in yat ever changes a line."""

import codecs
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from yat.errors import YatError
from yat.home.paths import Home, write_whole
from yat.records.journal import sync_folder
from yat.records.record import Record, parse_record


class JournalLine(NamedTuple):
    raw: bytes
    record: Record | None  # None if it cannot be read


JournalLines = dict[Path, list[JournalLine]]


def read_lines(home: Home) -> JournalLines:
    paths = (path for path in sorted(home.tracker.rglob("*.jsonl")) if path.is_file())
    return {path: [_line(raw) for raw in path.read_bytes().split(b"\n") if raw.strip()] for path in paths}


def _line(raw: bytes) -> JournalLine:
    try:
        return JournalLine(raw, parse_record(raw.removeprefix(codecs.BOM_UTF8).strip()))
    except YatError:
        return JournalLine(raw, None)


def records_in(lines: JournalLines) -> list[Record]:
    """The readable records in the order of the fold, including those quarantined for their id or their citations."""
    return sorted((line.record for some in lines.values() for line in some if line.record), key=lambda r: r.order)


def write_lines(path: Path, lines: Iterable[bytes]) -> None:
    if content := b"".join(line + b"\n" for line in lines):
        write_whole(path, content)
    else:
        path.unlink(missing_ok=True)
    sync_folder(path.parent)
