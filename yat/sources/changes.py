"""Adds and removes sources, and finds how media/ differs from the warehouse."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from yat.errors import YatError, describe
from yat.extract.document import Document
from yat.extract.extras import is_installed
from yat.extract.readers import Watch, unwatched
from yat.home.env.env_file import env_names
from yat.home.paths import Home, write_whole
from yat.home.settings import Clock
from yat.records.journal import Journal
from yat.records.kinds import Actor, SourceAdded, SourceRemoved
from yat.rules.progress import Progress
from yat.sources.env_library import open_library
from yat.sources.folders import Contents, contents_of
from yat.sources.index_file import render_index
from yat.sources.media import (
    ExtractedFile,
    checksum_of,
    copies_among,
    free_stem,
    has_hash,
    keep_copy,
    media_files,
    name_in_media,
    overwrite,
    read_file,
)
from yat.warehouse.checksum import discard_if_damaged
from yat.warehouse.connection import Connection, Warehouse
from yat.warehouse.current_state import load_sources
from yat.warehouse.library import Library
from yat.warehouse.load.records import load_records
from yat.warehouse.load.sources import ReadSource, delete_sources, insert_sources, retitle_source
from yat.warehouse.publish import publishing


@dataclass(frozen=True)
class PendingFile:
    env: str
    path: Path
    encoding: str | None


@dataclass
class MediaChanges:
    """How media/ differs from the warehouse."""

    pending: list[PendingFile] = field(default_factory=list)
    removed: list[tuple[str, str]] = field(default_factory=list)  # env and stem
    unchanged: int = 0
    copies: list[str] = field(default_factory=list)  # a message for each file that only repeats another


@dataclass
class Added:
    stored: list[tuple[SourceAdded, Document]] = field(default_factory=list)
    replaced: set[str] = field(default_factory=set)  # the stems of those that took an earlier version's place
    unchanged: list[SourceAdded] = field(default_factory=list)
    copies: list[tuple[Path, SourceAdded]] = field(default_factory=list)  # of a source that the env has
    failures: list[str] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)  # found in a folder, in formats that yat does not read
    notices: list[str] = field(default_factory=list)  # of edits that were displaced, and of changes to the course

    def or_raise(self) -> "Added":
        if self.failures:
            raise YatError(" ".join(self.failures))
        return self


def find_changes(home: Home) -> MediaChanges:
    changes, warehouse = MediaChanges(), Warehouse(home.warehouse)
    with warehouse.read() as connection:
        rows = connection.execute("SELECT DISTINCT env FROM sources").fetchall() if connection else []
        envs = env_names(home)
        folds = load_sources(home, warehouse, envs)
        for env in sorted({*envs, *(env for (env,) in rows)}):
            library = Library(env, warehouse.read)
            files, finished = media_files(home, env) if env in envs else {}, _finished(library)
            finished -= {(source.stem, source.sha256) for source in library.sources() if source.skimmed}
            recorded = list(folds[env].course.sources.values()) if env in envs else []
            copies = copies_among(files, {source.file for source in recorded})
            gone = {source.stem: source for source in recorded if source.file not in files}
            for file, path in files.items():
                known = folds[env].course.source_in(file)
                is_intact = known and (known.stem, known.sha256) in finished and has_hash(path, known.sha256)
                if file in copies:
                    changes.copies.append(f"media/{env}/{file} is a copy of {copies[file]}, so it is passed over.")
                elif known and is_intact and home.index_file(env, known.stem).exists():
                    changes.unchanged += 1
                else:
                    if not known and (known := next((s for s in gone.values() if has_hash(path, s.sha256)), None)):
                        del gone[known.stem]  # it was renamed
                    changes.pending.append(PendingFile(env, path, known.encoding if known else None))
            stems = {source.stem for source in library.sources() if source.file not in files}
            stems = (stems - {source.stem for source in recorded}) | gone.keys()
            changes.removed += [(env, stem) for stem in sorted(stems)]
    return changes


def _finished(library: Library) -> set[tuple[str, str]]:
    """Stem and hash. A source with scanned pages is read again once OCR has been installed."""
    waiting = library.unread_scans() if is_installed("ocr") else {}
    return {(source.stem, source.sha256) for source in library.sources() if source.stem not in waiting}


def add_files(
    home: Home,
    clock: Clock,
    env: str,
    paths: Sequence[Path],
    encoding: str | None = None,
    watch: Watch = unwatched,
    replaces: str = "",
) -> Added:
    """Copies, indexes and publishes. A file that fails is named in the result, and the others are kept.

    `replaces` is the stem of the source of which the one file is a new version.
    """
    discard_if_damaged(home.warehouse)
    warehouse = Warehouse(home.warehouse)
    with warehouse.read() as connection:
        progress = load_sources(home, warehouse, [env])[env]
        recorded, finished = progress.course.sources, _finished(Library(env, warehouse.read))
    added, readings = Added(), list[ExtractedFile]()
    files = {path.resolve(): path for path in _with_folders_opened(home, paths, added)}.values()
    # Naming one file is how a wrong encoding is put right. Among many, the option is for those that failed.
    is_named_alone = len(paths) == 1 and not paths[0].is_dir()
    known_as = {path: recorded.get(replaces) or _known_as(home, env, path, recorded) for path in files}
    changing = {known.stem for path, known in known_as.items() if known and not has_hash(path, known.sha256)}
    held = {s.sha256: s for s in recorded.values() if s.stem not in changing and (home.media(env) / s.file).exists()}
    repeated, moved = list[tuple[Path, str]](), list[SourceAdded]()
    for path, known in known_as.items():
        checksum = checksum_of(path)
        if not known and (twin := held.get(checksum)) and twin.origin and not Path(twin.origin).exists():
            moved.append(twin.model_copy(update={"origin": _origin(path)}))  # so that its next version replaces it
        is_recoded = known and is_named_alone and encoding not in (None, known.encoding)
        if known and checksum in held and (known.stem, checksum) in finished and not is_recoded:
            added.unchanged.append(known)
        elif not known and ((twin and (twin.stem, checksum) in finished) or checksum in (r.sha256 for r in readings)):
            repeated.append((path, checksum))
        else:
            try:
                same_bytes = known.encoding if known and known.sha256 == checksum and not is_recoded else None
                reading = read_file(home, env, path, same_bytes or encoding, watch(path), may_skim=True)
                readings.append(replace(reading, replaces=replaces))
            except YatError as error:
                added.failures.append(str(error))
    added.notices += _edits_displaced(home, env, [(known_as[reading.path], reading) for reading in readings])
    journal = Journal(home.tracker, clock, "add")
    for source in moved:
        if not name_in_media(home, env, Path(source.origin or "")):
            journal.append(source, env=env, actor="learner", after=progress.folded_to)
    if readings:
        # A new warehouse must hold the other sources too, or publishing it would hide them.
        # One of those that fails is not what the learner asked for now, and the ingest flow reports it.
        others = [] if connection else read_pending(home, watch, may_skim=True)[0]
        with publishing(home, clock) as staged:
            stored = store(staged, home, journal, [*others, *readings], "learner")
            load_records(staged, home)
        added.stored = stored[-len(readings) :]
        added.replaced = {source.stem for source, _ in added.stored} & changing
    held |= {source.sha256: source for source, _ in added.stored}
    added.copies = [(path, held[checksum]) for path, checksum in repeated if checksum in held]
    return added


def _edits_displaced(home: Home, env: str, coming: Sequence[tuple[SourceAdded | None, ExtractedFile]]) -> Iterator[str]:
    """A line for each file in media/ that was edited there since it was read, and is about to be replaced."""
    for known, reading in coming:
        if not known or not (copy := home.media(env) / known.file).is_file():
            continue
        if checksum_of(copy) not in (known.sha256, reading.sha256):
            yield f"You had edited media/{env}/{known.file}. That version is kept at {keep_copy(home, copy)}."


def _with_folders_opened(home: Home, paths: Sequence[Path], added: Added) -> list[Path]:
    files = []
    for path in paths:
        try:
            contents = contents_of(path, leaving_out=home.root) if path.is_dir() else Contents([path], [])
        except (YatError, OSError) as error:
            added.failures.append(f"Could not read {path}: {describe(error)}")
        else:
            files += contents.sources
            added.skipped += contents.others
    return files


def remove_files(home: Home, clock: Clock, env: str, stems: Sequence[str]) -> dict[str, Path]:
    """Returns where the copy of each is kept. Nothing is removed unless every stem is known."""
    warehouse, journal = Warehouse(home.warehouse), Journal(home.tracker, clock, "remove")
    library, _ = open_library(home, warehouse, env)
    kept = {}
    for source in dict.fromkeys([library.source(stem) for stem in stems]):
        path = home.media(env) / source.file
        kept[source.stem] = keep_copy(home, path) if path.is_file() else home.version(source.sha256, source.file)
        path.unlink(missing_ok=True)
        note_removal(home, journal, env, source.stem, "learner")
    if warehouse.is_usable():
        with publishing(home, clock) as staged:
            delete_sources(staged, env, kept)
            load_records(staged, home)
    return kept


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


def read_pending(home: Home, watch: Watch, *, may_skim: bool) -> tuple[list[ExtractedFile], list[str]]:
    """Reads every file in media/ that the warehouse lacks. Returns them, and a message for each that failed."""
    readings, failures = [], []
    for pending in find_changes(home).pending:
        try:
            readings.append(
                read_file(home, pending.env, pending.path, pending.encoding, watch(pending.path), may_skim=may_skim)
            )
        except YatError as error:
            failures.append(str(error))
    return readings, failures


def store(
    staged: Connection, home: Home, journal: Journal, readings: Sequence[ExtractedFile], actor: Actor
) -> list[tuple[SourceAdded, Document]]:
    """Names, records and loads each reading. The publish lock keeps two writers from choosing one stem."""
    envs = {reading.env for reading in readings}
    folds = load_sources(home, Warehouse(home.warehouse), envs) if envs else {}
    stored = []
    for reading in readings:
        recorded = folds[reading.env].course.sources
        source = _name(home, reading, folds[reading.env])
        target = home.media(reading.env) / source.file
        if not name_in_media(home, reading.env, reading.path):
            overwrite(home, target, source.sha256)
        elif not has_hash(target, source.sha256):
            continue  # it changed again while it was being read, and the next run will see that
        if recorded.get(source.stem) != source:
            journal.append(source, env=reading.env, actor=actor, after=folds[reading.env].folded_to)
            recorded[source.stem] = source
        insert_sources(staged, reading.env, [ReadSource(source, reading.document, target.stat())])
        write_whole(home.index_file(reading.env, source.stem), render_index(source.stem, reading.document).encode())
        stored.append((source, reading.document))
    return stored


def note_removal(home: Home, journal: Journal, env: str, stem: str, actor: Actor) -> None:
    known = load_sources(home, Warehouse(home.warehouse), [env])[env].folded_to
    journal.append(SourceRemoved(stem=stem), env=env, actor=actor, after=known)
    home.index_file(env, stem).unlink(missing_ok=True)
    shutil.rmtree(home.pictures(env, stem), ignore_errors=True)


def _origin(path: Path) -> str:
    return str(path.parent.resolve() / path.name)


def _known_as(home: Home, env: str, path: Path, recorded: dict[str, SourceAdded]) -> SourceAdded | None:
    if file := name_in_media(home, env, path):
        return next((source for source in recorded.values() if source.file == file), None)
    origin = _origin(path)
    return next((source for source in recorded.values() if source.origin == origin), None)


def _name(home: Home, reading: ExtractedFile, progress: Progress) -> SourceAdded:
    """The same original path replaces its source; another path adds one."""
    env, path, recorded = reading.env, reading.path, progress.course.sources
    version: dict[str, Any] = {"sha256": reading.sha256, "encoding": reading.encoding}
    if known := recorded.get(reading.replaces) or _known_as(home, env, path, recorded):
        return known.model_copy(update=version)
    names = {entry.name: entry.stem for entry in home.media(env).glob("[!.]*")}
    taken = [s.stem for s in recorded.values() if s.file in names or (home.media(env) / s.file).exists()]
    if file := name_in_media(home, env, path):
        for source in recorded.values():
            if source.sha256 == reading.sha256 and source.stem not in taken:  # it was renamed
                return source.model_copy(update=version | {"file": file})
        return SourceAdded(stem=free_stem(path.name, taken), file=file, **version)
    # An add that was killed can leave its copy with no record, or with one from the ingest flow.
    for file in sorted(name for name in names if name.startswith(free_stem(path.name, []))):
        adopted = progress.course.source_in(file)
        if not (adopted and adopted.origin) and has_hash(home.media(env) / file, reading.sha256):
            stem = adopted.stem if adopted else free_stem(file, taken)
            return SourceAdded(stem=stem, file=file, origin=_origin(path), **version)
    taken += names.values()
    # A source that was removed comes back under the stem that its points and citations have.
    former = (
        old.stem
        for some in progress.course.earlier.values()
        for old in some
        if old.origin == _origin(path) or old.sha256 == reading.sha256
    )
    stem = next((stem for stem in former if free_stem(f"{stem}.x", taken) == stem), free_stem(path.name, taken))
    return SourceAdded(stem=stem, file=stem + path.suffix.lower(), origin=_origin(path), **version)
