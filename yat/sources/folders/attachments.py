"""Copies the pictures that notes show from their folder into the home, so that they outlast the folder."""

import shutil
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path, PurePosixPath

from yat.home.paths import Home, replacing
from yat.rules.drafting.course import CourseState, is_under
from yat.sources.folders.listing import Listing
from yat.warehouse.connection import Warehouse

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".avif", ".tif", ".tiff")
_MAX_BYTES = 50_000_000
_SHOWN = """SELECT DISTINCT stem, unnest(json_extract_string(details, '$.images[*]')) FROM blocks
            WHERE env = ? AND details NOTNULL"""


def attachment(home: Home, env: str, stem: str, target: str) -> Path:
    """Where the picture that a note names so is kept."""
    return home.attachments(env, stem) / sha256(target.encode()).hexdigest()[:16]


def keep_attachments(
    home: Home, warehouse: Warehouse, env: str, course: CourseState, listings: Sequence[Listing]
) -> set[Path]:
    """Only a picture inside a note's own folder is ever taken. Returns those that the notes show."""
    taken = set()
    with warehouse.read() as connection:
        shown = connection.execute(_SHOWN, [env]).fetchall() if connection and listings else []
    for listing in {one.origin: one for one in reversed(listings)}.values() if shown else ():
        by_name = {_folded(path.name): path for path in sorted(listing.others, key=lambda path: -len(path.parts))}
        for stem, target in shown:
            source = course.sources.get(stem)
            if source and is_under(source.origin, listing.origin) and target.lower().endswith(_PICTURES):
                note = listing.root / Path(source.origin or "").relative_to(listing.origin)
                with suppress(OSError, ValueError):  # the note is read without it
                    # Beside the note, from the top of the folder, or anywhere by its name, as Obsidian looks for it.
                    places = [note.parent / target, listing.root / target.lstrip("/")]
                    places += filter(None, [by_name.get(_folded(PurePosixPath(target).name))])
                    inside = (path for path in map(Path.resolve, places) if path.is_relative_to(listing.root))
                    if picture := next(filter(Path.is_file, inside), None):
                        _keep(home, env, stem, picture, attachment(home, env, stem, target))
                        taken.add(picture)
    return taken


def _keep(home: Home, env: str, stem: str, picture: Path, kept: Path) -> None:
    now, was = picture.stat(), kept.stat() if kept.exists() else None
    if now.st_size <= _MAX_BYTES and not (was and was.st_size == now.st_size and was.st_mtime >= now.st_mtime):
        with replacing(kept) as scratch:
            shutil.copyfile(picture, scratch)
        shutil.rmtree(home.pictures(env, stem), ignore_errors=True)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
