"""Finds the figures and tables that some blocks refer to, so that they can be shown with them."""

from collections.abc import Iterable

from yat.extract.document import Block
from yat.extract.textbook.captions import label_key, references_in
from yat.warehouse.library import Library

Placed = tuple[int, Block]  # with its page's number

_MOST = 4


def labelled(library: Library, stem: str, key: str, near: int = 1) -> list[Placed]:
    """The figure or table with this label, in all its parts. Where each chapter counts from 1, it is the nearest."""
    pages = {page for label, page in library.labelled_pages(stem) if label_key(label) == key}
    if not pages:
        return []
    first = last = min(sorted(pages), key=lambda page: abs(page - near))
    while first - 1 in pages or last + 1 in pages:
        first, last = first - (first - 1 in pages), last + (last + 1 in pages)
    found = library.pages(stem, range(first, last + 1))
    return [(page.number, block) for page in found for block in page.blocks if label_key(block.label) == key]


def with_referenced(library: Library, stem: str, blocks: Iterable[Placed]) -> list[Placed]:
    """The blocks, and after them each figure or table that they name and do not hold. None is part of an answer."""
    blocks = list(blocks)
    held = {label_key(block.label) for _, block in blocks}
    named = {
        key: page for page, block in blocks if block.kind not in ("code", "figure") for key in references_in(block.text)
    }
    found = [labelled(library, stem, key, page) for key, page in list(named.items())[:_MOST] if key not in held]
    return blocks + [placed for parts in found for placed in parts if placed[1].purpose != "answer"]
