"""Adding sources and keeping the warehouse in step with media/. `yat add` and the ingest flow share this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from yat.errors import YatError
from yat.home.envs import env_names
from yat.home.paths import Home, replacing
from yat.home.settings import Clock
from yat.reading.document import Document
from yat.reading.extract import OnProgress
from yat.reading.index_file import render_index
from yat.records.journal import Journal
from yat.records.kinds import Actor, SourceAdded
from yat.study.media import Reading, free_stem, has_hash, media_files, overwrite, read_file
from yat.study.state import load_state
from yat.warehouse.connection import Connection, Warehouse
from yat.warehouse.library import Library
from yat.warehouse.load_records import load_records
from yat.warehouse.load_sources import load_source, remove_source
from yat.warehouse.publish import publishing


@dataclass(frozen=True)
class Pending:
    env: str
    path: Path
    encoding: str | None


@dataclass
class Changes:
    """How media/ differs from the warehouse."""

    pending: list[Pending] = field(default_factory=list)
    removed: list[tuple[str, str]] = field(default_factory=list)  # env and stem
    unchanged: int = 0


@dataclass
class Added:
    stored: list[tuple[SourceAdded, Document]] = field(default_factory=list)
    unchanged: list[SourceAdded] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def find_changes(home: Home) -> Changes:
    changes, warehouse = Changes(), Warehouse(home.warehouse)
    with warehouse.read() as connection:
        rows = connection.execute("SELECT DISTINCT env FROM sources").fetchall() if connection else []
        envs = env_names(home)
        state = load_state(home, warehouse, envs)
        for env in sorted({*envs, *(env for (env,) in rows)}):
            indexed = {source.file: source for source in Library(env, warehouse.read).sources()}
            for path in media_files(home, env) if env in envs else ():
                source, recorded = indexed.pop(path.name, None), state.envs[env].source_in(path.name)
                if source and recorded and has_hash(path, source.sha256) and home.index_file(env, source.stem).exists():
                    changes.unchanged += 1
                else:
                    changes.pending.append(Pending(env, path, recorded.encoding if recorded else None))
            changes.removed += [(env, source.stem) for source in indexed.values()]
    return changes


def add_sources(
    home: Home, clock: Clock, env: str, paths: Sequence[Path], encoding: str | None, watch: Callable[[Path], OnProgress]
) -> Added:
    """Copies, indexes and publishes. A file that fails is named in the result, and the others are kept."""
    warehouse = Warehouse(home.warehouse)
    with warehouse.read() as connection:
        recorded = load_state(home, warehouse, [env]).envs[env].sources
        indexed = {(source.stem, source.sha256) for source in Library(env, warehouse.read).sources()}
    added, readings = Added(), []
    for path in {path.resolve(): path for path in paths}.values():
        known = _known_as(home, env, path, recorded)
        is_intact = known and (known.stem, known.sha256) in indexed and (home.media(env) / known.file).exists()
        if known and is_intact and encoding in (None, known.encoding) and has_hash(path, known.sha256):
            added.unchanged.append(known)
            continue
        try:
            same_bytes = known.encoding if known and has_hash(path, known.sha256) else None
            readings.append(read_file(home, env, path, encoding or same_bytes, watch(path)))
        except YatError as error:
            added.failures.append(str(error))
    if readings:
        # A new warehouse must hold the other sources too, or publishing it would hide them.
        others = [] if connection else _read_what_can_be(home, watch)
        with publishing(home, clock) as staged:
            stored = store(staged, home, Journal(home.tracker, clock, "add"), [*others, *readings], "learner")
            load_records(staged, home)
        added.stored = stored[-len(readings) :]
    return added


def _read_what_can_be(home: Home, watch: Callable[[Path], OnProgress]) -> list[Reading]:
    readings = []
    for pending in find_changes(home).pending:
        try:
            readings.append(read_file(home, pending.env, pending.path, pending.encoding, watch(pending.path)))
        except YatError:
            continue  # not what the learner asked for now; the ingest flow reports it
    return readings


def store(
    staged: Connection, home: Home, journal: Journal, readings: Sequence[Reading], actor: Actor
) -> list[tuple[SourceAdded, Document]]:
    """Names, records and loads each reading. The publish lock keeps two writers from choosing one stem."""
    state = load_state(home, Warehouse(home.warehouse), {reading.env for reading in readings})
    stored = []
    for reading in readings:
        recorded = state.envs[reading.env].sources
        source = _name(home, reading, recorded)
        target = home.media(reading.env) / source.file
        if not _is_in_media(home, reading.env, reading.path):
            overwrite(home, target, source.sha256)
        elif not has_hash(target, source.sha256):
            continue  # it changed again while it was being read, and the next run will see that
        if recorded.get(source.stem) != source:
            journal.append(source, env=reading.env, actor=actor)
            recorded[source.stem] = source
        load_source(staged, reading.env, source, reading.document, target.stat())
        with replacing(home.index_file(reading.env, source.stem)) as scratch:
            scratch.write_text(render_index(source.stem, reading.document), encoding="utf-8")
        stored.append((source, reading.document))
    return stored


def drop(staged: Connection, home: Home, env: str, stem: str) -> None:
    remove_source(staged, env, stem)
    home.index_file(env, stem).unlink(missing_ok=True)


def _is_in_media(home: Home, env: str, path: Path) -> bool:
    return path.parent.resolve() == home.media(env).resolve()


def _origin(path: Path) -> str:
    return str(path.parent.resolve() / path.name)


def _known_as(home: Home, env: str, path: Path, recorded: dict[str, SourceAdded]) -> SourceAdded | None:
    if _is_in_media(home, env, path):
        return next((source for source in recorded.values() if source.file == path.name), None)
    return next((source for source in recorded.values() if source.origin == _origin(path)), None)


def _name(home: Home, reading: Reading, recorded: dict[str, SourceAdded]) -> SourceAdded:
    """The same original path replaces its source; another path adds one."""
    env, path = reading.env, reading.path
    if known := _known_as(home, env, path, recorded):
        return known.model_copy(update={"sha256": reading.sha256, "encoding": reading.encoding})
    taken = [source.stem for source in recorded.values() if (home.media(env) / source.file).exists()]
    if _is_in_media(home, env, path):
        return SourceAdded(
            stem=free_stem(path.name, taken), file=path.name, sha256=reading.sha256, encoding=reading.encoding
        )
    stem = free_stem(path.name, taken + [other.stem for other in media_files(home, env)])
    file = stem + path.suffix.lower()
    return SourceAdded(stem=stem, file=file, sha256=reading.sha256, origin=_origin(path), encoding=reading.encoding)
