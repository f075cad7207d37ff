"""Puts a source's pages, blocks, sections, exercises and search index into a database."""

import os
from hashlib import sha256

from yat.extract.document import Document, location
from yat.records.kinds import SourceAdded
from yat.warehouse.connection import Connection
from yat.warehouse.load.blocks import store_blocks
from yat.warehouse.load.exercises import has_loose_answers, join_again, store_exercises
from yat.warehouse.load.outlines import store_chapters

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


def remove_source(connection: Connection, env: str, stem: str) -> None:
    if connection.execute("SELECT 1 FROM sources WHERE env = ? AND stem = ?", [env, stem]).fetchall():
        had_loose_answers = has_loose_answers(connection, env)
        for table in SOURCE_TABLES:
            connection.execute(f"DELETE FROM {table} WHERE env = ? AND stem = ?", [env, stem])
        if had_loose_answers:
            join_again(connection, env)


def retitle_source(connection: Connection, env: str, stem: str, title: str) -> None:
    connection.execute("UPDATE sources SET title = ? WHERE env = ? AND stem = ?", [title, env, stem])


def load_source(
    connection: Connection, env: str, source: SourceAdded, document: Document, status: os.stat_result
) -> None:
    stem, paged = source.stem, document.paged
    title = source.title or document.title or stem
    remove_source(connection, env, stem)
    connection.execute(
        "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [env, stem, source.sha256, source.file, title, paged, len(document.pages), document.warnings],
    )
    checksum = sha256(f"{paged}{store_chapters(connection, env, source, document)}".encode())
    with connection.appender("sections") as sections:
        for seq, section in enumerate(document.sections):
            where = location(stem, paged, section.page)
            sections.append_row(env, stem, where, section.title, section.level, section.number, section.page, seq)
    with connection.appender("pages") as pages:
        for page in document.pages:
            text, layout = (
                page.text,
                [(block.role, len(block.text), block.terms, block.section) for block in page.blocks],
            )
            pages.append_row(env, stem, location(stem, paged, page.number), page.label, text, page.number, page.role)
            checksum.update(f"{page.role}{layout}{text}".encode())
    connection.execute(
        "INSERT INTO internal.source_files VALUES (?, ?, ?, ?, ?, ?)",
        [env, stem, status.st_size, status.st_mtime_ns, checksum.hexdigest()[:12], document.skimmed],
    )
    store_blocks(connection, env, stem, document)
    store_exercises(connection, env, stem, document)
    _index(connection, env, stem, document)


def _index(connection: Connection, env: str, stem: str, document: Document) -> None:
    from yat.warehouse.search.indexing import build_segment  # a lesson opens without numpy

    packed = build_segment(document).pack()
    with connection.appender("internal.segments") as parts:
        for part, start in enumerate(range(0, len(packed), _PART_BYTES)):
            parts.append_row(env, stem, part, packed[start : start + _PART_BYTES])
