"""Reads some pages of a skimmed book closely, with enough of the pages around them to tell what each block is for."""

from collections.abc import Callable, Sequence
from pathlib import Path

from yat.extract.document import Document, Page, Section

_NEIGHBOURS = 2  # pages to each side: they show the running heads, and finish a paragraph or an exercise
_LEAD_IN = 8  # pages back to the heading of a section


def read_closely(
    path: Path, wanted: Sequence[range], sections: list[Section], count: int, skimmed: Callable[[range], list[Page]]
) -> list[Document]:
    """An excerpt for each run of wanted pages. `skimmed` gives any of the book's `count` pages as skimmed."""
    from yat.extract.pdf.reader import read_excerpts
    from yat.extract.textbook.structure import find_structure

    widened = []
    for numbers in wanted:
        heading = max((section.page for section in sections if section.page < numbers.start), default=1)
        first = min(numbers.start - _NEIGHBOURS, heading if numbers.start - heading <= _LEAD_IN else count)
        widened.append(range(max(1, first), min(count, numbers[-1] + _NEIGHBOURS) + 1))
    excerpts = []
    for numbers, pages in zip(widened, read_excerpts(path, widened, sections), strict=True):
        for page, skim in zip(pages, skimmed(numbers), strict=True):
            page.label, page.role = skim.label, "body" if skim.role == "blank" and page.blocks else skim.role
        excerpts.append(Document(True, pages, sections))
        find_structure(excerpts[-1])
    return excerpts
