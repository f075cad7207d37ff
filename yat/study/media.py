"""The files in media/: which have changed, and reading one of them."""

import hashlib
import re
import secrets
import shutil
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from yat.errors import YatError, describe, wants_traceback
from yat.home.paths import Home, replacing
from yat.reading.document import Document
from yat.reading.extract import OnProgress, check_readable, extract


@dataclass(frozen=True)
class Reading:
    """A file that has been read, and is not yet in the warehouse."""

    env: str
    path: Path
    sha256: str
    encoding: str | None
    document: Document


def media_files(home: Home, env: str) -> list[Path]:
    """Without the hidden, lock and backup files that editors and desktops leave."""
    files = home.media(env).glob("[!.~]*")
    return sorted(path for path in files if not path.name.lower().endswith(("~", "thumbs.db", "desktop.ini")))


def _file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def has_hash(path: Path, sha256: str) -> bool:
    """False for a file that cannot be read, which `read_file` then reports."""
    try:
        check_readable(path)
        return _file_hash(path) == sha256
    except (YatError, OSError):
        return False


def read_file(home: Home, env: str, path: Path, encoding: str | None, on_progress: OnProgress | None = None) -> Reading:
    """Reads a private copy, which is then kept: a citation must outlive any later edit of the file."""
    copy = home.version(f".{secrets.token_hex(4)}", path.name)
    try:
        check_readable(path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
        reading = Reading(env, path, _file_hash(copy), encoding, extract(copy, encoding, on_progress))
        copy.replace(home.version(reading.sha256, path.name))
        return reading
    except Exception as error:  # whatever one file does to a parser, the other files go on
        if wants_traceback(error):
            raise
        raise YatError(f"Could not read {path}: {describe(error)}") from None
    finally:
        if copy.parent.is_dir():
            copy.unlink(missing_ok=True)


def overwrite(home: Home, target: Path, sha256: str) -> None:
    """Puts a version into media/, and keeps what was there: the learner may have edited it since it was read."""
    if target.is_file():
        kept = home.version(_file_hash(target), target.name)
        if not kept.exists():
            shutil.copyfile(target, kept)
    with replacing(target) as scratch:
        shutil.copyfile(home.version(sha256, target.name), scratch)


def free_stem(file: str, taken: Collection[str]) -> str:
    """A stem that is easy to type in a location, and differs from the others even where case does not count."""
    name = unicodedata.normalize("NFC", Path(file).stem)
    base = re.sub(r"[^\w.+\u0900-\u0dff-]+", "-", name)[:60].strip("-.") or "source"
    used = {stem.casefold() for stem in taken}
    candidates = (f"{base}-{number}" if number > 1 else base for number in range(1, len(used) + 2))
    return next(stem for stem in candidates if stem.casefold() not in used)
