"""Puts sources' pages, blocks, sections, exercises and search indexes into a database, many sources at once."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from hashlib import sha256
from typing import NamedTuple

from yat.extract.document import Arrival, Document, location
from yat.records.kinds import SourceAdded
from yat.warehouse.connection import Connection
from yat.warehouse.load.blocks import block_rows
from yat.warehouse.load.exercises import has_loose_answers, store_exercises
from yat.warehouse.load.outlines import chapters_as_stored

SOURCE_TABLES = (
    "sources",
    "pages",
    "sections",
    "blocks",
    "exercises",
    *(f"internal.{name}" for name in ("source_files", "chapters", "exercises", "segments")),
)
# DuckDB rewrites a whole group of rows to add to it. Small rows keep that to a few megabytes.
_PART_BYTES = 4000


class ReadSource(NamedTuple):
    source: SourceAdded
    document: Document
    status: os.stat_result  # of its file in media/


def delete_sources(connection: Connection, env: str, stems: Collection[str]) -> None:
    had_key = has_loose_answers(connection, env)
    if _delete_rows(connection, env, stems):
        store_exercises(connection, env, [], {}, has_lost_key=had_key)


def _delete_rows(connection: Connection, env: str, stems: Collection[str]) -> bool:
    """Returns whether there were any."""
    stored = {stem for (stem,) in connection.execute("SELECT stem FROM sources WHERE env = ?", [env]).fetchall()}
    if going := sorted(stored.intersection(stems)):
        for table in SOURCE_TABLES:
            connection.execute(f"DELETE FROM {table} WHERE env = ? AND stem IN (SELECT unnest(?))", [env, going])
    return bool(going)


def retitle_source(connection: Connection, env: str, stem: str, title: str) -> None:
    connection.execute("UPDATE sources SET title = ? WHERE env = ? AND stem = ?", [title, env, stem])


def insert_sources(
    connection: Connection, env: str, sources: Sequence[ReadSource], arrivals: Mapping[str, Arrival]
) -> None:
    """A statement costs as much as reading a small note, so each table is appended to once for all of them."""
    from yat.extract.papers.reader import read_by_name  # a lesson opens without its patterns

    had_key = has_loose_answers(connection, env)
    has_replaced = _delete_rows(connection, env, [one.source.stem for one in sources])
    for one in sources:
        read_by_name(one.document, one.source.name or one.source.stem)
    with ExitStack() as stack:
        tables = {table: stack.enter_context(connection.appender(table)) for table in SOURCE_TABLES}
        for one in sources:
            for table, row in _rows(one):
                tables[table].append_row(env, one.source.stem, *row)
    if sources:
        store_exercises(connection, env, [one[:2] for one in sources], arrivals, has_lost_key=had_key and has_replaced)


def _rows(read: ReadSource) -> Iterator[tuple[str, tuple[object, ...]]]:
    """Each with its table, and without the env and the stem that all of them begin with."""
    from yat.warehouse.search.indexing import build_segment  # a lesson opens without numpy

    source, document, status = read
    stem, paged = source.stem, document.paged
    title = source.title or document.title or source.name or stem
    yield "sources", (source.sha256, source.file, title, paged, len(document.pages), document.warnings)
    chapters = "[]" if document.paper else chapters_as_stored(source, document)
    yield "internal.chapters", (chapters,)
    for seq, section in enumerate(document.sections):
        where = location(stem, paged, section.page)
        yield "sections", (where, section.title, section.level, section.number, section.page, seq)
    checksum = sha256(f"{paged}{chapters}".encode())
    for page in document.pages:
        text, layout = page.text, [(block.role, len(block.text), block.terms, block.section) for block in page.blocks]
        yield "pages", (location(stem, paged, page.number), page.label, text, page.number, page.role)
        checksum.update(f"{page.role}{layout}{text}".encode())
    as_read = checksum.hexdigest()[:12], document.skimmed, source.fetched
    yield "internal.source_files", (status.st_size, status.st_mtime_ns, *as_read)
    yield from (("blocks", row) for row in block_rows(stem, document))
    packed = build_segment(document).pack()
    for part, start in enumerate(range(0, len(packed), _PART_BYTES)):
        yield "internal.segments", (part, packed[start : start + _PART_BYTES])
