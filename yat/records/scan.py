"""Reads the journal, from its start or from bookmarks, and lists the lines that must be quarantined."""

import codecs
import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from io import BytesIO, FileIO
from pathlib import Path
from typing import NamedTuple

from yat.errors import YatError
from yat.records.kinds import Data
from yat.records.record import Record, parse_record

Stamp = tuple[int, int]  # a file's size, and its time of change in nanoseconds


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


def read_journal(tracker: Path, only: str = "") -> list[Record]:
    """The records that are not quarantined, in the order of the fold, in the files whose names start with `only`."""
    return [entry.record for entry in admit(scan(tracker, {}, only)).entries]


def scan(tracker: Path, since: Mapping[str, Bookmark], only: str = "") -> Scan:
    """What is new since the bookmarks, in the files whose names start with `only`."""
    return scan_files(tracker, journal_files(tracker, only), since)


def scan_files(tracker: Path, files: Mapping[str, Stamp], since: Mapping[str, Bookmark]) -> Scan:
    found = Scan()
    for file, (_, modified_ns) in sorted(files.items(), key=lambda item: precedence(item[0])):
        bookmark, content = since.get(file), content_of(tracker, file)
        seen = content[: bookmark.byte_offset] if bookmark else b""
        half_read = bool(seen) and not seen.endswith(b"\n") and len(content) > len(seen)
        if bookmark and (half_read or sha256(seen).hexdigest() != bookmark.sha256):
            return Scan(rewritten=True)
        found.bookmarks[file] = Bookmark(len(content), modified_ns, sha256(content).hexdigest())
        found.entries += entries_in(file, content[len(seen) :], found.bad, first_line=seen.count(b"\n") + 1)
    return found


def content_of(tracker: Path, file: str) -> bytes:
    with FileIO(f"{tracker}/{file}") as opened:  # twice as quick as a Path, over years of small files
        return opened.readall()


def precedence(file: str) -> str:
    """A sort key: where two files hold one id, the first wins. A file comes before a copy with a longer name."""
    return file.removesuffix(".jsonl")


def entries_in(file: str, content: bytes, bad: list[BadLine], first_line: int = 1) -> Iterator[Entry]:
    """Yields the records in a file's content, and adds each line that is none to `bad`."""
    for number, line in enumerate(BytesIO(content), start=first_line):
        if line := line.removeprefix(codecs.BOM_UTF8).strip():
            try:
                yield Entry(file, number, parse_record(line))
            except YatError as error:
                bad.append(BadLine(file, number, str(error)))


def mentioning(file: str, content: bytes, *kinds: type[Data]) -> Iterator[Entry]:
    """The records of these kinds, and any other that names one. It parses no other line, and numbers none."""
    names = [kind.kind.encode() for kind in kinds]
    lines = content.split(b"\n") if any(name in content for name in names) else ()
    return entries_in(file, b"\n".join(line for line in lines if any(name in line for name in names)), [])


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
                bad.append(orphaned(orphan))
                missing.append(orphan_id)
    return Scan(sorted(kept.values(), key=lambda entry: entry.record.order), sorted(bad), found.bookmarks)


def orphaned(entry: Entry) -> BadLine:
    reason = "cites a record that is missing or quarantined"
    return BadLine(entry.file, entry.line, reason, (entry.record.id, *entry.record.cites))


def journal_files(tracker: Path, only: str = "", first_folder: str = "") -> dict[str, Stamp]:
    """The folders of days before `first_folder` are left out."""
    # Plain strings: years of lessons are thousands of files, and every chat lists them as it opens.
    files, folders = {}, [(str(tracker), "")] if tracker.is_dir() else []
    for folder, prefix in folders:
        with os.scandir(folder) as found:
            for item in found:
                if item.is_dir(follow_symlinks=False):
                    if prefix or item.name >= first_folder:
                        folders.append((item.path, f"{prefix}{item.name}/"))
                elif (name := item.name).endswith(".jsonl") and name.startswith(only) and name[0] != ".":
                    status = item.stat()
                    files[prefix + name] = status.st_size, status.st_mtime_ns
    return files
