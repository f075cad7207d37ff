"""Reads the teaching text of an env, section by section, for a paper's questions to be matched to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from yat.extract.document import Section
from yat.extract.roles import is_apparatus, split_number
from yat.extract.textbook.titles import topic_of
from yat.rules.papers.matching import SectionText, Taught
from yat.warehouse.connection import Connection
from yat.warehouse.load.outlines import chapters_from_json

_CHAPTERS = "SELECT stem, paged, chapters FROM sources JOIN internal.chapters USING (env, stem) WHERE env = ?"
_SECTIONS = "SELECT stem, title, level, page, number FROM sections WHERE env = ? ORDER BY stem, seq"
_TEACHING = """
    SELECT stem, coalesce(section, -1), page, text, kind = 'heading' FROM blocks
    WHERE env = ? AND role NOT IN ('exercise', 'answer', 'furniture') AND kind != 'card' ORDER BY stem, seq"""
_ROWS_AT_ONCE = 10_000


def teaching_sections(connection: Connection, env: str) -> Iterator[SectionText]:
    """The text of each section of each chapter, without its exercises. One source is in memory at a time."""
    stored = connection.execute(_CHAPTERS, [env]).fetchall()
    chapters = {stem: (paged, chapters_from_json(some)[0]) for stem, paged, some in stored}
    outlines = defaultdict[str, list[Section]](list)
    for stem, *section in connection.execute(_SECTIONS, [env]).fetchall():
        outlines[stem].append(Section(*section))
    for stem, blocks in groupby(_rows(connection, env), key=lambda row: row[0]):
        places, texts = _places(stem, *chapters[stem], outlines[stem]), defaultdict[Taught, list[Any]](list)
        for _, section, page, text, is_heading in blocks:
            if place := next((place for pages, place in places.get(section, ()) if page in pages), None):
                texts[place].append((page, text, is_heading))
        for place, paragraphs in texts.items():
            # A note may have its subject in its file's name alone.
            has_title = place.section or any(is_heading for *_, is_heading in paragraphs)
            yield SectionText(
                place, paragraphs if has_title else [(paragraphs[0][0], place.chapter, True), *paragraphs]
            )


def _rows(connection: Connection, env: str) -> Iterator[tuple[Any, ...]]:
    result = connection.execute(_TEACHING, [env])
    while some := result.fetchmany(_ROWS_AT_ONCE):
        yield from some


def _places(
    stem: str, paged: bool, chapters: Sequence[Sequence[Any]], outline: Sequence[Section]
) -> dict[int, list[tuple[range, Taught]]]:
    """By the place of a heading in the outline: the pages of each chapter that it is in, and its main section there."""
    places = defaultdict[int, list[tuple[range, Taught]]](list)
    for title, number, first, end, first_page, end_page in chapters:
        level = min((outline[at].level for at in range(max(0, first + 1), end)), default=0)
        inner = [outline[at] for at in range(max(0, first + 1), end) if outline[at].level == level]
        # A numbered chapter's opening and its closing summary touch on everything in it.
        whole = None if any("." in one.number for one in inner) else Taught(stem, title, number, "", paged)
        current = whole
        for at in range(first, end):
            if at > max(first, -1) and (heading := outline[at]).level == level:
                has_number = not heading.number or split_number(heading.title)[0]
                name = heading.title if has_number else f"{heading.number} {heading.title}"
                is_aid = topic_of(heading.title) or is_apparatus(heading.title)
                current = whole if is_aid else Taught(stem, title, number, name, paged)
            if current:
                places[at].append((range(first_page, end_page), current))
    return places
