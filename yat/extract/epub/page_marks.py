"""Finds the printed pages of an EPUB that has no page list, from the marks in its text or from Adobe's page map.

Learners' records cite such a book by its sections. So those stay its locations, and are labelled with their pages.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from yat.extract.assembly import ParsedBlock
from yat.extract.html.tree import attribute
from yat.text.page_spans import page_span

_MARKS = r"[epub\:type~=pagebreak], [role~=doc-pagebreak], .pagenum, .pagebreak"
_NUMBER = re.compile(r"\W*(?:(?:page|pg|p|seite|s)[\W_]*)?(?:0*([0-9]{1,5})|([ivxlc]{1,9}))\W*", re.IGNORECASE)


def page_number(name: str) -> str:
    """Of "45", "[Pg 45]" or "page_xii". Empty for any other name."""
    found = _NUMBER.fullmatch(name[:40])
    return (found[1] or found[2]).lower() if found else ""


def page_starts(tree: LexborHTMLParser, mapped: Mapping[str, str]) -> dict[int, str]:
    """The number of the page that starts at each element, by `mem_id`. `mapped` has the page map's, by anchor."""
    starts = {node.mem_id: number for node in tree.css(_MARKS) if (number := _number_of(node))}
    for node in tree.css("[id], a[name]") if mapped else ():
        if number := mapped.get(attribute(node, "id") or "#", mapped.get(attribute(node, "name") or "#", "")):
            starts[node.mem_id] = number
    return starts | ({tree.body.mem_id: mapped[""]} if tree.body and "" in mapped else {})


def _number_of(mark: LexborNode) -> str:
    """An id counts only if it says that it is a page's, since many are just counted up."""
    own_id = attribute(mark, "id")
    names = (
        attribute(mark, "aria-label"),
        attribute(mark, "title"),
        mark.text(),
        own_id * own_id.lower().startswith("page"),
    )
    return next(filter(None, map(page_number, names)), "")


def last_page(tree: LexborHTMLParser, starts: Mapping[int, str]) -> str:
    marks = [starts[node.mem_id] for node in tree.css("body, body *") if node.mem_id in starts] if starts else []
    return marks[-1] if marks else ""


def section_labels(parts: Sequence[Sequence[ParsedBlock]]) -> Iterator[str]:
    """A section ahead of the first mark keeps its own number."""
    last = ""
    for number, part in enumerate(parts, start=1):
        pages = [page for piece in part for page in piece.pages if page]
        # The rest of a block that was cut in two has no pages of its own.
        pages = [last] * bool(last and part and not part[0].pages) + pages
        last = pages[-1] if pages else last
        yield page_span(pages[0], last) if pages else str(number)
