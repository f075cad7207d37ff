"""Reads the journal, from its start or from bookmarks, and sets bad lines aside."""

import codecs
import os
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from yat.errors import YatError
from yat.records.record import Record, parse_record


class Bookmark(NamedTuple):
    """How much of a file has been read, and enough to notice if that part changes."""

    byte_offset: int
    modified_ns: int
    sha256: str


class Entry(NamedTuple):
    file: str
    line: int
    record: Record


class BadLine(NamedTuple):
    file: str
    line: int
    reason: str
    ids: tuple[str, ...] = ()  # a later record with one of these ids could change the verdict on this line


@dataclass
class Scan:
    entries: list[Entry] = field(default_factory=list)
    bad: list[BadLine] = field(default_factory=list)
    bookmarks: dict[str, Bookmark] = field(default_factory=dict)  # of the files that were read
    rewritten: bool = False  # something behind a bookmark changed, so only a full scan can be trusted


def scan(tracker: Path, since: Mapping[str, Bookmark], only: str = "") -> Scan:
    """What is new since the bookmarks, in the files whose names start with `only`."""
    files = _journal_files(tracker)
    found = Scan(rewritten=not since.keys() <= files.keys())
    for file, status in sorted(files.items()):
        bookmark = since.get(file)
        unchanged = bookmark and (status.st_size, status.st_mtime_ns) == bookmark[:2]
        if unchanged or not file.rpartition("/")[2].startswith(only):
            continue
        content = (tracker / file).read_bytes()
        seen = content[: bookmark.byte_offset] if bookmark else b""
        half_read = bool(seen) and not seen.endswith(b"\n") and len(content) > len(seen)
        if bookmark and (half_read or sha256(seen).hexdigest() != bookmark.sha256):
            found.rewritten = True
            continue
        found.bookmarks[file] = Bookmark(len(content), status.st_mtime_ns, sha256(content).hexdigest())
        for number, line in enumerate(content[len(seen) :].split(b"\n"), start=seen.count(b"\n") + 1):
            if line := line.removeprefix(codecs.BOM_UTF8).strip():
                try:
                    found.entries.append(Entry(file, number, parse_record(line)))
                except YatError as error:
                    found.bad.append(BadLine(file, number, str(error)))
    return found


def admit(found: Scan, known_ids: Collection[str] = ()) -> Scan:
    """Keeps one copy of each record, and none that cites a record which is not there. Sorts for the fold."""
    kept: dict[str, Entry] = {}
    bad = list(found.bad)
    for entry in found.entries:
        first = kept.setdefault(entry.record.id, entry)
        if first.record != entry.record:
            reason = f"has the id of {first.file} line {first.line}, but other content"
            bad.append(BadLine(entry.file, entry.line, reason, (entry.record.id,)))

    cited_by = defaultdict(list)
    for entry in kept.values():
        for cited in entry.record.cites:
            cited_by[cited].append(entry.record.id)
    missing = [cited for cited in cited_by if cited not in kept and cited not in known_ids]
    while missing:
        for orphan_id in cited_by[missing.pop()]:
            if orphan := kept.pop(orphan_id, None):
                reason = "cites a record that is missing or quarantined"
                bad.append(BadLine(orphan.file, orphan.line, reason, (orphan_id, *orphan.record.cites)))
                missing.append(orphan_id)
    return Scan(sorted(kept.values(), key=lambda entry: entry.record.order), sorted(bad), found.bookmarks)


def _journal_files(tracker: Path) -> dict[str, os.stat_result]:
    # Plain strings: years of lessons are thousands of files, and every chat lists them as it opens.
    files = {}
    for folder, _, names in os.walk(tracker):
        prefix = folder[len(str(tracker)) + 1 :].replace(os.sep, "/")
        for name in names:
            if name.endswith(".jsonl") and not name.startswith("."):
                files[f"{prefix}/{name}".lstrip("/")] = os.stat(f"{folder}/{name}")  # noqa: PTH116
    return files
