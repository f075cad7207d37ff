"""Opens an env's sources and their pages, with or without a warehouse, and says when the warehouse is behind."""

from contextlib import nullcontext
from dataclasses import dataclass
from datetime import timedelta

from yat.errors import YatError
from yat.extract.document import Block, Document, Page, location, pinned
from yat.extract.extras import install_command
from yat.extract.readers import extract
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.records.kinds import SourceAdded
from yat.rules.progress import Progress
from yat.sources.media import copies_among, free_stem, has_hash, media_files, read_file
from yat.text.tokens import shorten, words
from yat.warehouse.connection import Connection, Warehouse, connect, create_schema
from yat.warehouse.current_state import CurrentState, load_sources
from yat.warehouse.flow_runs import failure_notices, latest_runs
from yat.warehouse.library import IndexedSource, Library
from yat.warehouse.load.sources import load_source

NO_WAREHOUSE = "Your data is not up to date yet, so this lesson reads your files directly. Run `yat run nightly`."

_STALE_AFTER = timedelta(days=2)  # one missed night is nothing to mention
_NAMED_FILES = 3


class Versions:
    """Opens a version of a source that has been replaced or removed, for the citations that were made of it."""

    def __init__(self, home: Home, warehouse: Warehouse, env: str) -> None:
        self.home, self.warehouse, self.env = home, warehouse, env
        self._read: dict[str, Document] = {}

    def open(self, stem: str, hash_start: str) -> tuple[IndexedSource, Document]:
        """It is read from its kept copy each time, since the warehouse holds only current versions."""
        every = load_sources(self.home, self.warehouse, [self.env])[self.env].course.versions
        versions = [version for version in every if version.stem.casefold() == stem.casefold()]
        found = next((version for version in versions if version.sha256.startswith(hash_start)), None)
        if not found:
            raise YatError(f"{stem} has no version {hash_start}. `yat sources versions {stem}` lists them.")
        copy = self.home.version(found.sha256, found.file)
        if found.sha256 not in self._read:
            try:
                self._read[found.sha256] = extract(copy, found.encoding, cache=self.home.transcript(found.sha256))
            except YatError as error:
                raise YatError(f"Could not read {copy}, which is that version of {stem}: {error}") from None
        document = self._read[found.sha256]
        size = len(document.pages)
        return IndexedSource(found.stem, found.file, found.sha256, document.title, document.paged, size, 0, 0), document


@dataclass(frozen=True)
class ShownPage:
    location: str
    page: Page
    tables: list[list[list[str]]]
    source: IndexedSource

    def blocks_beside_tables(self) -> list[Block]:
        """A ruled table is drawn as one, so its rows need not show in the text as well."""
        rows = {_letters(" ".join(row)) for table in self.tables for row in table}
        return [
            block
            for block in self.page.blocks
            if not all(_letters(line) in rows for line in block.text.split("\n")) or " | " not in block.text
        ]


def open_library(home: Home, warehouse: Warehouse, env: str) -> tuple[Library, list[str]]:
    """If the warehouse has none of the env's files, they are read into memory. Returns the failures too."""
    versions = Versions(home, warehouse, env)
    library = Library(env, warehouse.read, versions.open)
    if library.sources() or not media_files(home, env):
        return library, []
    connection, failures = _read_into_memory(home, env, load_sources(home, warehouse, [env])[env])
    return Library(env, lambda: nullcontext(connection), versions.open), failures


def _read_into_memory(home: Home, env: str, progress: Progress) -> tuple[Connection, list[str]]:
    connection, failures = connect(), []
    create_schema(connection)
    stems, files = set(progress.course.sources), media_files(home, env)
    copies = copies_among(files, {source.file for source in progress.course.sources.values()})
    gone = [source for source in progress.course.sources.values() if source.file not in files]
    for file, path in files.items():
        if file in copies:
            continue
        known = progress.course.source_in(file) or next(
            (source for source in gone if has_hash(path, source.sha256)), None
        )
        try:
            reading = read_file(home, env, path, known.encoding if known else None)
        except YatError as error:
            failures.append(str(error))
            continue
        stems.add(stem := known.stem if known else free_stem(path.name, stems))
        source = SourceAdded(stem=stem, file=file, sha256=reading.sha256)
        load_source(connection, env, source, reading.document, path.stat())
    return connection, failures


def show_page(home: Home, library: Library, where: str, *, with_tables: bool = True) -> ShownPage:
    source, page = library.locate(where)
    copy = home.version(source.sha256, source.file)
    tables = []
    if with_tables and copy.suffix == ".pdf" and copy.exists():
        from yat.extract.pdf.layout.ruled_tables import read_tables  # pdfplumber is slow to load

        # pdfplumber sets a footnote mark level, as one more digit of its number. The page's own cells do not.
        cells = {_letters(cell): cell for line in page.text.split("\n") if " | " in line for cell in line.split(" | ")}
        raised = {letters: cell for letters, cell in cells.items() if not set(cell).isdisjoint("⁰¹²³⁴⁵⁶⁷⁸⁹")}
        tables = [
            [[raised.get(_letters(cell), cell) for cell in row] for row in table]
            for table in read_tables(copy, page.number)
        ]
    found = location(source.stem, source.paged, page.number)
    return ShownPage(pinned(found, source.sha256) if "@" in where else found, page, tables, source)


def _letters(text: str) -> str:
    return "".join(words(text))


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
            f"The charts are not up to date yet (last updated {clock.day(state.published_at)}). This lesson has your "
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
        if not untouched and file not in copies and not (source and has_hash(path, source.sha256)):
            changed.append(file)
    return changed + list(indexed)
