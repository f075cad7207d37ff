"""Stores a source's blocks, and reads its pages back from them."""

import json
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from typing import Any

from yat.extract.cards.card import Card
from yat.extract.document import Block, Box, Document, Page, location
from yat.extract.textbook.titles import is_glossary
from yat.rules.drafting.book_vocabulary import NamingBlock

_RUNNING_HEAD = "running_head"  # a kind of its own, which no page's text has
_RARE = ("card", "links", "anchor", "embed", "depth")  # a block's fields that are stored only where they are set

PAGES = f"""
    SELECT page, page_label, pages.role, kind, blocks.text, section, blocks.role, label, alt, reliable, details
    FROM (SELECT page, page_label, role FROM pages WHERE env = $1 AND stem = $2 AND page BETWEEN $3 AND $4) AS pages
    LEFT JOIN (FROM blocks WHERE env = $1 AND stem = $2 AND page BETWEEN $3 AND $4 AND kind != '{_RUNNING_HEAD}')
        AS blocks USING (page)
    ORDER BY page, seq"""

NAMING = """
    SELECT sections.title, pages.role, kind, blocks.text, section, blocks.role, label, alt, reliable, details
    FROM blocks JOIN pages USING (env, stem, page)
    LEFT JOIN sections ON (sections.env, sections.stem, sections.seq) = (blocks.env, blocks.stem, blocks.section)
    WHERE blocks.env = $1 AND kind IN ('prose', 'list', 'table') AND blocks.role NOT IN ('exercise', 'answer')
        AND (details NOTNULL OR regexp_matches(blocks.text, $2) OR list_contains($3, sections.title))
    ORDER BY blocks.stem, blocks.seq"""


def block_rows(stem: str, document: Document) -> Iterator[tuple[object, ...]]:
    """Without the env and the stem. No block of a skim is reliable, since a skim sees no formula."""
    numbers, is_close = count(), not document.skimmed
    for page in document.pages:
        where = location(stem, document.paged, page.number)
        for text in page.running_heads:
            yield where, next(numbers), "furniture", text, is_close, page.number, _RUNNING_HEAD, None, None, None, None
        for block in page.blocks:
            rare = {name: value for name in _RARE if (value := getattr(block, name))}
            details = {"terms": block.terms, "box": block.box, "images": block.images, **rare}
            yield (
                *(where, next(numbers), block.role, block.text, block.reliable and is_close),
                *(page.number, block.kind, block.section if block.section >= 0 else None),
                *(block.label or None, block.alt or None),
                json.dumps(details) if block.terms or block.has_picture or rare else None,
            )


def stored_pages(rows: Iterable[tuple[Any, ...]]) -> Iterator[Page]:
    """From the rows of `PAGES`."""
    for (number, label, role), on_page in groupby(rows, key=lambda row: row[:3]):
        yield Page(number, label, [_block(*row[3:]) for row in on_page if row[3]], role)


def naming_blocks(rows: Iterable[tuple[Any, ...]]) -> Iterator[NamingBlock]:
    """From the rows of `NAMING`."""
    for title, role, *block in rows:
        yield NamingBlock(_block(*block), is_glossary(title or ""), is_in_index=role == "index")


def _block(
    kind: Any, text: str, section: int | None, role: Any, label: str, alt: str, reliable: bool, details: str | None
) -> Block:
    block = Block(kind, text, (), -1 if section is None else section, None if role == kind else role)
    block.label, block.alt, block.reliable = label or "", alt or "", reliable
    if details:
        more = json.loads(details)
        block.terms, block.images, block.box = (
            tuple(more["terms"]),
            tuple(more["images"]),
            more["box"] and Box(*more["box"]),
        )
        block.card = Card.from_json(more["card"]) if "card" in more else None
        block.links, block.depth = tuple(more.get("links", ())), more.get("depth", 0)
        block.anchor, block.embed = more.get("anchor", ""), more.get("embed", "")
    return block
