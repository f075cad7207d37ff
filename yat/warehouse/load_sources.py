"""Puts a source's pages, sections and search index into a database."""

import json
import os

from yat.reading.document import Document, location
from yat.reading.tokens import search_terms
from yat.records.kinds import SourceAdded
from yat.warehouse.connection import Connection

_TABLES = ("sources", "pages", "sections", "internal.source_files", "internal.layouts", "internal.postings")
_SEARCHED = ("body", "licence")  # contents and index pages name everything and teach nothing


def remove_source(connection: Connection, env: str, stem: str) -> None:
    for table in _TABLES:
        connection.execute(f"DELETE FROM {table} WHERE env = ? AND stem = ?", [env, stem])


def load_source(
    connection: Connection, env: str, source: SourceAdded, document: Document, status: os.stat_result
) -> None:
    stem, paged = source.stem, document.paged
    remove_source(connection, env, stem)
    connection.execute(
        "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?)",
        [env, stem, source.sha256, source.file, document.title or stem, paged, len(document.pages)],
    )
    connection.execute(
        "INSERT INTO internal.source_files VALUES (?, ?, ?, ?)", [env, stem, status.st_size, status.st_mtime_ns]
    )
    with connection.appender("sections") as sections:
        for seq, section in enumerate(document.sections):
            where = location(stem, paged, section.page)
            sections.append_row(env, stem, where, section.title, section.level, section.number, section.page, seq)

    connection.execute("CREATE OR REPLACE TEMP TABLE incoming (page INTEGER, blocks TEXT, length INTEGER, terms TEXT)")
    with connection.appender("pages") as pages, connection.appender("incoming") as incoming:
        for page in document.pages:
            text = page.text
            pages.append_row(env, stem, location(stem, paged, page.number), page.label, text, page.number, page.role)
            terms = search_terms(text) if page.role in _SEARCHED else []
            blocks = [(block.kind, len(block.text), block.terms, block.section) for block in page.blocks]
            incoming.append_row(page.number, json.dumps(blocks), len(terms), " ".join(terms))
    connection.execute("INSERT INTO internal.layouts SELECT ?, ?, page, blocks, length FROM incoming", [env, stem])
    # Sorted by term, so that a lookup skips the row groups that cannot hold its words.
    connection.execute(
        """INSERT INTO internal.postings
           SELECT term, ?, ?, page, count(*), length
           FROM (SELECT page, length, unnest(string_split(terms, ' ')) AS term FROM incoming WHERE length > 0)
           GROUP BY term, page, length ORDER BY term, page""",
        [env, stem],
    )
