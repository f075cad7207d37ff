"""Takes sources out of an env, and gives a source another title."""

import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

from yat.errors import YatError
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.records.journal import Journal
from yat.records.kinds import Actor, Data, FilesLeftOut, FolderLinked, SourceAdded, SourceRemoved
from yat.rules.drafting.course import CourseState, checksum_of_name, is_under
from yat.sources.env_library import open_library
from yat.sources.media import keep_copy
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import load_sources
from yat.warehouse.load.records import load_records
from yat.warehouse.load.sources import delete_sources, retitle_source
from yat.warehouse.publish import publishing


def remove_files(home: Home, clock: Clock, env: str, names: Sequence[str]) -> dict[str, Path]:
    """Each name is a stem, or the path that sources came from. Nothing is removed unless every name is known.

    Returns where the copy of each source is kept, by its stem.
    """
    warehouse, journal = Warehouse(home.warehouse), Journal(home.tracker, clock, "remove")
    library, progress = open_library(home, warehouse, env)[0], load_sources(home, warehouse, [env])[env]
    course, indexed = progress.course, {source.stem.casefold(): source for source in library.sources()}
    files, records = dict[str, tuple[str, str]](), list[Data]()
    for name in names:
        place = str(Path(name).expanduser().resolve())
        origins = {name, place}
        found = [s for s in course.sources.values() if s.origin in origins or is_under(s.origin, place)]
        if name.casefold() in indexed or not found:
            source = library.source(name)
            files[source.stem] = source.file, source.sha256
            continue
        files |= {source.stem: (source.file, source.sha256) for source in found}
        folders = [folder for folder in course.folders if folder == place or is_under(folder, place)]
        records += [FolderLinked(path=folder, linked=False) for folder in folders]
        if any(is_under(place, folder) for folder in course.folders):
            records.append(FilesLeftOut(checksums=(checksum_of_name(place),)))
    journal.append_all(records, env=env, actor="learner", after=progress.folded_to)
    kept = {}
    for stem, (file, checksum) in files.items():
        path = home.media(env) / file
        kept[stem] = keep_copy(home, path) if path.is_file() else home.version(checksum, file)
        path.unlink(missing_ok=True)
    note_removals(home, journal, env, kept, "learner")
    if warehouse.is_usable():
        with publishing(home, clock) as staged:
            delete_sources(staged, env, kept)
            load_records(staged, home)
    return kept


def note_removals(
    home: Home, journal: Journal, env: str, stems: Collection[str], actor: Actor, *, deleted: bool = False
) -> None:
    """`deleted` says that their files are gone from a linked folder. Otherwise they must not come back from it."""
    if not stems:
        return
    progress = load_sources(home, Warehouse(home.warehouse), [env])[env]
    sources = [progress.course.sources[stem] for stem in stems if stem in progress.course.sources]
    for path in (home.media(env) / source.file for source in sources if deleted):
        if path.is_file():
            keep_copy(home, path)
            path.unlink()
    records: list[Data] = [] if deleted else [*leaving_out(progress.course, sources)]
    records += [SourceRemoved(stem=stem, deleted=deleted) for stem in stems]
    journal.append_all(records, env=env, actor=actor, after=progress.folded_to)
    for stem in stems:
        home.index_file(env, stem).unlink(missing_ok=True)
        shutil.rmtree(home.pictures(env, stem), ignore_errors=True)


def leaving_out(course: CourseState, sources: Sequence[SourceAdded]) -> list[FilesLeftOut]:
    """The record that keeps these sources from being read again from a linked folder, if they could be."""
    linked = [source for source in sources if course.is_linked(source)]
    checksums = dict.fromkeys(
        checksum_of_name(name) for source in linked for name in (source.origin or "", source.sha256)
    )
    return [FilesLeftOut(checksums=tuple(checksums))] if checksums else []


def retitle_file(home: Home, clock: Clock, env: str, stem: str, title: str) -> None:
    """Its stem stays, since records and maps cite that."""
    warehouse = Warehouse(home.warehouse)
    progress = load_sources(home, warehouse, [env])[env]
    if not (source := progress.course.sources.get(stem)):
        raise YatError(f"The subject {env} has no source {stem!r}.")
    renamed = source.model_copy(update={"title": title})
    Journal(home.tracker, clock, "add").append(renamed, env=env, actor="learner", after=progress.folded_to)
    if warehouse.is_usable():
        with publishing(home, clock) as staged:
            retitle_source(staged, env, stem, title)
            load_records(staged, home)
