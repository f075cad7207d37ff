"""Finds the figures and tables that some blocks refer to, so that they can be shown with them."""

from collections.abc import Iterable

from yat.extract.document import Block
from yat.extract.textbook.captions import label_key, references_in
from yat.warehouse.library import Library

Placed = tuple[int, Block]  # with its page's number

_MOST = 4


def labelled(library: Library, stem: str, key: str, near: int = 1) -> Placed | None:
    """The figure or table with this label. Where each chapter counts from 1, it is the nearest to page `near`."""
    pages = [page for label, page in library.labelled_pages(stem) if label_key(label) == key]
    for number in sorted(pages, key=lambda page: abs(page - near))[:1]:
        blocks = (block for page in library.pages(stem, range(number, number + 1)) for block in page.blocks)
        return next(((number, block) for block in blocks if label_key(block.label) == key), None)
    return None


def with_referenced(library: Library, stem: str, blocks: Iterable[Placed]) -> list[Placed]:
    """The blocks, and after them each figure or table that they name and do not hold. None is part of an answer."""
    blocks = list(blocks)
    held = {label_key(block.label) for _, block in blocks}
    named = {
        key: page for page, block in blocks if block.kind not in ("code", "figure") for key in references_in(block.text)
    }
    found = [labelled(library, stem, key, page) for key, page in list(named.items())[:_MOST] if key not in held]
    return blocks + [placed for placed in found if placed and placed[1].purpose != "answer"]
