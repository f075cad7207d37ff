"""Finds the sources in a folder, and passes over what desktops, editors and browsers leave there."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from yat.errors import YatError
from yat.extract.readers import is_supported
from yat.sources.folders.pairing import is_notion_database
from yat.text.patterns import regex

MAX_FILES = 50_000
_MAX_ENTRIES = 200_000  # of any kind, so that naming a whole disk is soon refused
_CLUTTER = regex(r"[.~].*|.*~|thumbs\.db|desktop\.ini|__macosx|__pycache__|node_modules", re.IGNORECASE)
_PAGE_ASSETS = regex(r"(.+)(?:_files|-Dateien|_fichiers|_archivos)")  # saved by a browser beside its page
_IN_THE_CLOUD = regex(r"\.(.+)\.icloud")  # what macOS leaves of a file when it frees its space
# The settings in which Obsidian names the folders of a vault that are no notes.
_VAULT_SETTINGS = {
    "app.json": "userIgnoreFilters",
    "templates.json": "folder",
    "plugins/templater-obsidian/data.json": "templates_folder",
}


@dataclass
class Listing:
    origin: Path  # the folder or archive, as the records name it
    root: Path  # where its files are now
    sources: list[Path] = field(default_factory=list)
    others: list[Path] = field(default_factory=list)  # in formats that yat does not read
    unseen: set[Path] = field(default_factory=set)  # files and folders that are there, but cannot be opened now

    @classmethod
    def beside(cls, note: Path) -> "Listing":
        """The folder of a file that was added by itself, in which only what it names is looked for."""
        return cls(note.parent.resolve(), note.parent.resolve())

    def origin_of(self, path: Path) -> str:
        return as_origin(str(self.origin) + str(path)[len(str(self.root)) :])


def as_origin(path: Path | str) -> str:
    """Text that a record can hold, though a file's name may be any bytes."""
    return os.fsencode(path).decode(errors="backslashreplace")


def list_folder(folder: Path, home: Path) -> Listing:
    """A YatError's message is meant to follow the folder's name."""
    found, skipped = Listing(folder, folder), {home, *_no_notes(folder)}
    for count, path in enumerate(files_under(folder, skipped.__contains__, found.unseen.add), start=1):
        (found.sources if is_supported(path) and not is_notion_database(path) else found.others).append(path)
        if len(found.sources) > MAX_FILES or count > _MAX_ENTRIES:
            raise YatError(
                f"the limit for a folder is {MAX_FILES:,} sources among {_MAX_ENTRIES:,} files. Name a smaller one."
            )
    return found


def files_under(
    folder: Path, is_skipped: Callable[[Path], bool] | None = None, on_unseen: Callable[[Path], object] | None = None
) -> Iterator[Path]:
    """Every file in the folder, in natural order: week 2 before week 10. Links to folders are not followed."""
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: _natural(entry.name))
    pages = {Path(entry.name).stem for entry in entries if entry.name.lower().endswith((".html", ".htm"))}
    for entry in entries:
        if _CLUTTER.fullmatch(entry.name):
            if on_unseen and (kept := _IN_THE_CLOUD.fullmatch(entry.name)):
                on_unseen(folder / kept[1])
            continue
        path = folder / entry.name
        if is_skipped and is_skipped(path):
            continue
        if not entry.is_dir():
            yield path
        elif not entry.is_symlink() and not ((assets := _PAGE_ASSETS.fullmatch(entry.name)) and assets[1] in pages):
            try:
                yield from files_under(path, is_skipped, on_unseen)
            except OSError:
                if not on_unseen:
                    raise
                on_unseen(path)


def _no_notes(vault: Path) -> Iterator[Path]:
    for file, key in _VAULT_SETTINGS.items():
        with suppress(OSError, ValueError, LookupError, TypeError):  # it is another program's file
            named = json.loads((vault / ".obsidian" / file).read_bytes())[key]
            yield from (vault / name for name in ([named] if isinstance(named, str) else named))


def _natural(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold()), name
