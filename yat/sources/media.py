"""Lists the files in media/, takes their checksums, reads one into a Document, and keeps a copy of each version."""

import hashlib
import os
import re
import secrets
import shutil
import time
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from yat.errors import NothingToRead, YatError, describe, wants_traceback
from yat.extract.document import Document
from yat.extract.readers import OnProgress, Watch, check_readable, extract, is_supported, unwatched
from yat.home.env.env_file import env_names
from yat.home.paths import Home, copy_whole, move_over, replacing
from yat.sources.folders.listing import files_under

if TYPE_CHECKING:
    from yat.sources.shared_extractions import SharedExtractions

_FEW = 20  # files
SMALL_BYTES = 100_000  # of a file that is read in a moment
_COARSEST_TICK_SECONDS = 2  # of a file system's clock


@dataclass(frozen=True)
class PendingFile:
    """A file to be read, in media/ or elsewhere."""

    env: str
    path: Path
    encoding: str | None = None
    stem: str = ""  # of the source that it is a version of
    origin: str | None = None  # the path or the address that it is known by, unless it is in media/
    name: str | None = None
    folder: str = ""  # the linked folder or the archive that holds it
    fetched: date | None = None


@dataclass(frozen=True)
class ExtractedFile:
    """A file that has been read, and is not yet in the warehouse."""

    file: PendingFile
    sha256: str
    document: Document


@dataclass
class Readings:
    read: list[ExtractedFile] = field(default_factory=list)
    failed: list[tuple[PendingFile, str]] = field(default_factory=list)  # with the message
    empty: list[tuple[PendingFile, str]] = field(default_factory=list)  # sound files that have nothing to study

    def include(self, other: "Readings") -> None:
        self.read += other.read
        self.failed += other.failed
        self.empty += other.empty


def media_files(home: Home, env: str) -> dict[str, Path]:
    """By their names in media/<env>/. A dropped folder may hold other things too, which are passed over."""
    folder = home.media(env)
    files = files_under(folder) if folder.is_dir() else ()
    return {path.relative_to(folder).as_posix(): path for path in files if path.parent == folder or is_supported(path)}


def name_in_media(home: Home, env: str, path: Path) -> str | None:
    folder, parent = home.media(env).resolve(), path.parent.resolve()
    return (parent / path.name).relative_to(folder).as_posix() if parent.is_relative_to(folder) else None


def hash_ahead(home: Home) -> None:
    """For a run to call while it waits, so that its ingest finds the hashes ready."""
    with suppress(YatError, OSError):  # which the ingest will meet, and report
        for env in env_names(home):
            for path in media_files(home, env).values():
                checksum_of(path)


def _file_hash(path: Path) -> str:
    status = path.stat()
    changed = status.st_mtime if os.name == "nt" else status.st_ctime  # which on Windows is when it was made
    if time.time() - changed < _COARSEST_TICK_SECONDS:  # one more edit could leave its times as they are
        return _read_hash(path)
    return _hash_as_of(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=200_000)
def _hash_as_of(path: Path, *_stamp: int) -> str:
    return _read_hash(path)


def _read_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksum_of(path: Path) -> str:
    """Empty for a file that cannot be read, which `read_files` then reports."""
    try:
        check_readable(path)
        return _file_hash(path)
    except (YatError, OSError):
        return ""


def has_hash(path: Path, sha256: str) -> bool:
    return checksum_of(path) == sha256


def copies_among(files: Mapping[str, Path], sources: Collection[str]) -> dict[str, str]:
    """Each file that is no source yet and has another's bytes, with the name of that other."""
    new, first, copies = [file for file in files if file not in sources], dict[str, str](), dict[str, str]()
    sizes = Counter(size_of(path) for path in files.values()) if new else Counter()
    for file in [*(file for file in files if file in sources), *sorted(new, key=len)] if new else ():
        checksum = checksum_of(files[file]) if sizes[size_of(files[file])] > 1 else ""
        if checksum and first.setdefault(checksum, file) != file and file not in sources:
            copies[file] = first[checksum]
    return copies


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def read_files(
    home: Home,
    files: Sequence[PendingFile],
    watch: Watch = unwatched,
    shared: "SharedExtractions | None" = None,
    *,
    may_skim: bool = False,
) -> Readings:
    """Whatever one file does to a parser, the other files go on."""
    # Progress is told by the folder, since a bar for each of thousands of notes would say nothing.
    is_many = len(files) > _FEW
    folders = [file.folder or (str(home.media(file.env)) if is_many and not file.origin else "") for file in files]
    found, totals, done = Readings(), Counter(folders), Counter[str]()
    for file, folder in zip(files, folders, strict=True):
        is_one_of_many = bool(folder) and size_of(file.path) < SMALL_BYTES
        if folder:
            watch(Path(folder))(done[folder], totals[folder])
            done[folder] += 1
        try:
            on_progress = (unwatched if is_one_of_many else watch)(file.path)
            found.read.append(_read_file(home, file, on_progress, shared, may_skim=may_skim))
        except Exception as error:
            if wants_traceback(error):
                raise
            failure = file, f"Could not read {file.origin or file.path}: {describe(error)}"
            (found.empty if isinstance(error, NothingToRead) else found.failed).append(failure)
    for folder in done:
        watch(Path(folder))(done[folder], totals[folder])
    return found


def _read_file(
    home: Home, file: PendingFile, on_progress: OnProgress, shared: "SharedExtractions | None", *, may_skim: bool
) -> ExtractedFile:
    """Reads a private copy, which is then kept: a citation must outlive any later edit of the file."""
    check_readable(file.path)
    copy = home.version(f".{secrets.token_hex(4)}", file.path.name)
    copy.parent.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copyfile(file.path, copy)
        sha256 = _read_hash(copy)
        if shared:
            document = shared.extract(copy, sha256, file.encoding, home.transcript(sha256))
        else:
            document = extract(copy, file.encoding, on_progress, home.transcript(sha256), may_skim=may_skim)
        if not has_hash(kept := home.version(sha256, file.path.name), sha256):  # to replace a file waits for the disk
            move_over(copy, kept)
        return ExtractedFile(file, sha256, document)
    finally:
        copy.unlink(missing_ok=True)


def keep_copy(home: Home, path: Path) -> Path:
    """Before a file in media/ is replaced or removed: the learner may have edited it since it was read."""
    kept = home.version(_file_hash(path), path.name)
    if not kept.exists():
        with replacing(kept) as scratch:
            shutil.copyfile(path, scratch)
    return kept


def overwrite(home: Home, versions: Mapping[Path, str]) -> None:
    """Puts the kept copy with each checksum at its path."""
    for target in filter(Path.is_file, versions):
        keep_copy(home, target)
    copy_whole({target: home.version(sha256, target.name) for target, sha256 in versions.items()})


def free_stem(file: str, taken: Collection[str]) -> str:
    """A stem that is easy to type in a location, and differs from the others even where case does not count."""
    name = unicodedata.normalize("NFC", Path(file).stem)
    base = re.sub(r"[^\w.+\u0900-\u0dff-]+", "-", name)[:60].strip("-.") or "source"
    used = {stem.casefold() for stem in taken}
    candidates = (f"{base}-{number}" if number > 1 else base for number in range(1, len(used) + 2))
    return next(stem for stem in candidates if stem.casefold() not in used)
