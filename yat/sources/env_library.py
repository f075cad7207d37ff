"""Opens an env's sources and their pages, with or without a warehouse, and says when the warehouse is behind."""

from contextlib import nullcontext
from datetime import timedelta
from functools import lru_cache
from pathlib import Path

from yat.extract.extras import install_command
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.records.kinds import SourceAdded
from yat.rules.drafting.course import CourseState
from yat.sources.changes import compare_media
from yat.sources.kept_copies import KeptCopies
from yat.sources.media import checksum_of, copies_among, free_stem, has_hash, media_files, read_files
from yat.sources.storing import arrivals_of
from yat.text.tokens import shorten
from yat.warehouse.connection import Connection, Warehouse, connect, create_schema
from yat.warehouse.current_state import CurrentState, load_sources
from yat.warehouse.flow_runs import failure_notices, latest_runs
from yat.warehouse.library import Library
from yat.warehouse.load.sources import ReadSource, insert_sources

NO_WAREHOUSE = "Your data is not up to date yet, so this lesson reads your files directly. Run `yat run nightly`."
CHARTS_BEHIND = "The charts are not up to date yet"

_STALE_AFTER = timedelta(days=2)  # one missed night is nothing to mention
_NAMED_FILES = 3


def open_library(home: Home, warehouse: Warehouse, env: str) -> tuple[Library, list[str]]:
    """If the warehouse has none of the env's files, they are read into memory. Returns the failures too."""
    copies = KeptCopies(home, warehouse, env)
    library = Library(env, warehouse.read, copies)
    if library.sources() or not media_files(home, env):
        return library, []
    recorded = tuple(load_sources(home, warehouse, [env])[env].course.sources.values())
    versions = tuple((file, checksum_of(path), _changed_at(path)) for file, path in media_files(home, env).items())
    database, failures = _read_into_memory(home, env, recorded, versions)
    connection = database.cursor()
    return Library(env, lambda: nullcontext(connection), copies), list(failures)


@lru_cache(maxsize=4)  # the web app opens the library for every page
def _read_into_memory(
    home: Home, env: str, recorded: tuple[SourceAdded, ...], _versions: object
) -> tuple[Connection, list[str]]:
    course, folder = CourseState(sources={source.stem: source for source in recorded}), home.media(env)
    readings = read_files(home, compare_media(env, course, (), media_files(home, env)).pending, may_skim=True)
    stems, read = set(course.sources), []
    for reading in readings.read:
        path, known = reading.file.path, course.sources.get(reading.file.stem)
        stems.add(stem := known.stem if known else free_stem(path.name, stems))
        version = {"stem": stem, "file": path.relative_to(folder).as_posix(), "sha256": reading.sha256}
        source = known.model_copy(update=version) if known else SourceAdded.model_validate(version)
        read.append(ReadSource(source, reading.document, path.stat()))
    create_schema(connection := connect())
    insert_sources(connection, env, read, arrivals_of((one.source for one in read), course.sources))
    return connection, [message for _, message in readings.failed]


def _changed_at(path: Path) -> int | None:
    return path.stat().st_ctime_ns if path.exists() else None


def unread_scan() -> str:
    return f"A scanned page is unread until you run `{install_command('ocr')}` and then `yat run ingest`."


def staleness(home: Home, clock: Clock, warehouse: Warehouse, state: CurrentState, env: str) -> list[str]:
    """What the learner should know about the warehouse as a lesson opens."""
    runs = latest_runs(home, warehouse, tail=state.tail)
    notices = [shorten(notice, 440) for notice in failure_notices(runs).values()]
    if state.newly_bad:
        bad = state.newly_bad[0]
        more = f" ({len(state.newly_bad) - 1} more too)" * (len(state.newly_bad) > 1)
        notices.append(f"Skipped tracker/{bad.file} line {bad.line}{more}: {bad.reason}.")
    stale = warehouse_notice(home, clock, warehouse, state, env)
    return [*notices, stale] if stale else notices


def warehouse_notice(home: Home, clock: Clock, warehouse: Warehouse, state: CurrentState, env: str) -> str | None:
    if state.published_at is None:
        if not media_files(home, env) and not home.warehouse.exists():
            return None
        return NO_WAREHOUSE
    if changed := unindexed(home, Library(env, warehouse.read)):
        names = ", ".join(changed[:_NAMED_FILES]) + ", …" * (len(changed) > _NAMED_FILES)
        return f"Search is not up to date yet: {names} changed in media/{env}/. `yat run nightly` updates it."
    if (
        clock.now() - state.published_at > _STALE_AFTER
        or (state.oldest_unpublished_lesson or clock.today()) < clock.today()
    ):
        return (
            f"{CHARTS_BEHIND} (last updated {clock.day(state.published_at)}). This lesson has your "
            "newer answers all the same; `yat run nightly` updates them."
        )
    return None


def unindexed(home: Home, library: Library) -> list[str]:
    indexed = {source.file: source for source in library.sources()}
    changed, files = [], media_files(home, library.env)
    copies = copies_among(files, indexed)
    for file, path in files.items():
        source = indexed.pop(file, None)
        status = path.stat() if path.exists() else None
        untouched = source and status and (status.st_size, status.st_mtime_ns) == (source.size, source.modified_ns)
        if not source and status and not status.st_size:
            continue
        if not untouched and file not in copies and not (source and has_hash(path, source.sha256)):
            changed.append(file)
    return changed + list(indexed)
