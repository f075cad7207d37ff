"""Reads some pages of a skimmed book closely, with enough of the pages around them to tell what each block is for."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from yat.extract.document import Document, Page, Section
from yat.text.numerals import ranges_of

_NEIGHBOURS = 2  # pages to each side: they show the running heads, and finish a paragraph or an exercise
_LEAD_IN = 8  # pages back to the heading of a section


def read_closely(
    path: Path,
    wanted: Sequence[range],
    sections: list[Section],
    count: int,
    skimmed: Callable[[range], list[Page]],
    *,
    together: bool = False,
) -> list[Document]:
    """An excerpt for each run of wanted pages, or one of them all `together`.

    `skimmed` gives any of the book's `count` pages as skimmed.
    """
    from yat.extract.pdf.reader import read_excerpts
    from yat.extract.textbook.structure import find_structure

    widened = []
    for numbers in wanted:
        heading = max((section.page for section in sections if section.page < numbers.start), default=1)
        first = min(numbers.start - _NEIGHBOURS, heading if numbers.start - heading <= _LEAD_IN else count)
        widened.append(range(max(1, first), min(count, numbers[-1] + _NEIGHBOURS) + 1))
    if together:
        widened = ranges_of(sorted({number for numbers in widened for number in numbers}))
    runs = []
    for numbers, pages in zip(widened, read_excerpts(path, widened, sections), strict=True):
        for page, skim in zip(pages, skimmed(numbers), strict=True):
            page.label, page.role = skim.label, "body" if skim.role == "blank" and page.blocks else skim.role
        runs.append(pages)
    excerpts = [Document(True, pages, sections) for pages in ([list(chain(*runs))] if together else runs)]
    for excerpt in excerpts:
        find_structure(excerpt)
    return excerpts
