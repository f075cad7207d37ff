"""Finds how media/ and the linked folders differ from the warehouse."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from yat.errors import YatError, describe
from yat.extract.extras import is_installed
from yat.home.env.env_file import env_names
from yat.home.paths import Home
from yat.rules.drafting.course import CourseState
from yat.sources.folders.comparison import Comparison, compare
from yat.sources.folders.links import folders_of
from yat.sources.folders.listing import Listing, list_folder
from yat.sources.media import PendingFile, checksum_of, copies_among, media_files
from yat.text.tokens import counted
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import load_sources
from yat.warehouse.library import Library


@dataclass
class MediaChanges:
    pending: list[PendingFile] = field(default_factory=list)
    removed: list[tuple[str, str]] = field(default_factory=list)  # the env and stem of each that has left media/
    unchanged: int = 0
    warnings: list[str] = field(default_factory=list)
    followed: dict[str, Comparison] = field(default_factory=dict)  # by env, of its linked folders


def find_changes(home: Home, *, follow: bool) -> MediaChanges:
    """Only with `follow` does it look outside the home."""
    changes, warehouse = MediaChanges(), Warehouse(home.warehouse)
    with warehouse.read() as connection:
        rows = connection.execute("SELECT DISTINCT env FROM sources").fetchall() if connection else []
        envs = env_names(home)
        folds = load_sources(home, warehouse, envs)
        for env in sorted({*envs, *(env for (env,) in rows)}):
            course = folds[env].course if env in envs else CourseState()
            _find_in_env(home, Library(env, warehouse.read), course, changes, env in envs, follow=follow)
    return changes


def _find_in_env(
    home: Home, library: Library, course: CourseState, changes: MediaChanges, exists: bool, *, follow: bool
) -> None:
    env, indexed = library.env, library.sources()
    files = media_files(home, env) if exists else {}
    indexes = {path.name for path in home.index_file(env, "any").parent.glob("*.index.md")}
    finished = finished_sources(library) - {(source.stem, source.sha256) for source in indexed if source.skimmed}
    finished = {(stem, checksum) for stem, checksum in finished if f"{stem}.index.md" in indexes}
    own = compare_media(env, course, finished, files)
    changes.warnings += [
        f"media/{env}/{file} is a copy of {first}, so it is passed over." for file, first in own.copies
    ]
    unchanged = {source.stem for source in own.unchanged}
    gone = {source.stem for source in indexed if source.file not in files} - course.sources.keys() | set(own.deleted)
    if follow and (listings := _linked_folders(home, env, course, changes.warnings)):
        # A copy in media/ that was edited there is read again from its folder.
        intact = {(stem, checksum) for stem, checksum in finished if stem in unchanged or stem in gone}
        changes.followed[env] = found = compare(home, env, course, intact, listings)
        changes.warnings += found.conflicts
        found.pending = [file for file in found.pending if file.stem not in gone]
        changed = {*(file.stem for file in found.pending if file.stem), *found.deleted}
        # A run that was killed may have left a new note's copy with no record.
        new = {checksum_of(file.path) for file in found.pending if not file.stem}
        own.pending = [
            file
            for file in own.pending
            if (file.stem not in changed if file.stem else checksum_of(file.path) not in new)
        ]
        changes.pending += found.pending
        unchanged, gone = unchanged - changed - {source.stem for source in found.moved}, gone - changed
    changes.pending += own.pending
    changes.unchanged += len(unchanged)
    changes.removed += [(env, stem) for stem in sorted(gone)]


def compare_media(
    env: str, course: CourseState, finished: Collection[tuple[str, str]], files: Mapping[str, Path]
) -> Comparison:
    """`files` are all that the env has in media/, by their names there."""
    found, by_file = Comparison(), {source.file: source for source in course.sources.values()}
    copies = copies_among(files, by_file)
    gone = [source for file, source in by_file.items() if file not in files]
    renamed = {source.sha256: source for source in gone}
    for file, path in files.items():
        known = by_file.get(file)
        if file in copies:
            found.copies.append((file, copies[file]))
        elif known and (known.stem, known.sha256) in finished and checksum_of(path) == known.sha256:
            found.unchanged.append(known)
        else:
            known = known or (renamed.pop(checksum_of(path), None) if renamed else None)
            found.pending.append(PendingFile(env, path, known.encoding if known else None, known.stem if known else ""))
    pending = {file.stem for file in found.pending}
    found.deleted = [source.stem for source in gone if source.stem not in pending]
    return found


def finished_sources(library: Library) -> set[tuple[str, str]]:
    """Stem and checksum. A source with scanned pages is read again once OCR has been installed."""
    waiting = library.unread_scans() if is_installed("ocr") else {}
    return {(source.stem, source.sha256) for source in library.sources() if source.stem not in waiting}


def _linked_folders(home: Home, env: str, course: CourseState, warnings: list[str]) -> list[Listing]:
    """Those that are there. An unplugged drive may leave an empty folder, so that counts as missing too."""
    listings = []
    for linked in folders_of(course):
        folder = Path(linked.path)
        try:
            listing = Listing(folder, folder) if linked.missing else list_folder(folder, home.root)
        except (YatError, OSError) as error:
            warnings.append(f"Could not follow {folder}: {describe(error)}")
            continue
        if listing.sources:
            listings.append(listing)
            warnings += [
                f"Could not open {path}, so what was read from it stays as it is."
                for path in sorted(listing.unseen)
                if path.is_dir()
            ]
        elif count := linked.sources:
            warnings.append(
                f"The folder {folder} is missing or empty, so {env} keeps its {counted(count, 'source')} from there. "
                "If you moved it, add it again. `yat sources unlink` stops looking for it."
            )
    return listings
