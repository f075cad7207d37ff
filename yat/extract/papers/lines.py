"""Lays a document out as lines of text, in which the number of a question can be looked for."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from yat.extract.document import Block, Document, Page, Place
from yat.extract.papers.wording import PAGE_FURNITURE, marks_for
from yat.extract.textbook.book import is_title
from yat.text.patterns import regex
from yat.text.tables import rows_in

_ROW_LABEL = regex(
    r"(?:Q(?:uestion)? ?)?(?P<number>[A-D]?\d{1,3}(?:\.\d{1,2}(?![.\d]))?)?[.)]? ?"
    r"(?P<part>(?:\(?[a-h]\)?)? ?(?:\(?[ivx]{1,4}\)?)?)"
)
_PART_CELL = regex(r"\(?(?:[a-h]|[ivx]{1,4})\)|[a-h]|[ivx]{2,4}")
_FOR_THE_MARKER = regex(
    r"(?:\w+ )?(?:marks?|points?|pts|score|guidance|notes|comments|information)|AO\b.*|spec.*", re.I
)
_NUMBER_HEAD = regex(r"q(?:uestion|n|u)?s?\.?(?: (?:no\.?|number))?|no\.?|#|item|problem", re.IGNORECASE)
_BULLET_AND_MARK = regex(r"^- (?=\(?(?:[A-Ha-h]|[ivx]{1,4})[.)] )")
_INDENTED_TEXT = regex(r"\s*(?:\(?[A-Ea-e][.)] |Q?\d{1,3}[.)] +[A-Z][a-z]* [a-z]|[._]{5}|A .*\n\s*B )")


@dataclass(frozen=True)
class Line:
    """A block, or a row of a table that holds questions or answers."""

    text: str
    block: Block
    place: Place
    is_row: bool = False

    @property
    def is_words(self) -> bool:
        if self.block.kind == "code":  # plain text indents its options as it does a listing
            return bool(_INDENTED_TEXT.match(self.text))
        return self.is_row or self.block.kind not in ("table", "figure")

    @property
    def is_title(self) -> bool:
        return not self.is_row and is_title(self.block)


def lines_of(document: Document) -> list[Line]:
    """Without those that only fill the page."""
    lines: list[Line] = []
    heads: list[str] = []
    feet = Counter(filter(None, map(_foot_of, document.pages if document.paged else ())))
    for page in document.pages:
        for at, block in enumerate(page.blocks):
            if block.kind == "table" and (rows := list(_numbered_rows(rows_in(block.text), heads))):
                lines += [Line(row, block, (page.number, at), is_row=True) for row in rows]
            elif block.kind == "table" and (options := _options(rows_in(block.text))):
                lines += [Line(option, block, (page.number, at), is_row=True) for option in options]
            elif block is page.blocks[-1] and feet[_foot_of(page)] > (not (lines and lines[-1].is_row)):
                continue
            elif PAGE_FURNITURE.sub("", block.text).strip():
                lines.append(Line(_BULLET_AND_MARK.sub("", block.text), block, (page.number, at)))
    return lines


def _foot_of(page: Page) -> str:
    """Its last words, if they are in small print. Two pages are too few for a PDF's reader to know a running foot."""
    last = page.blocks[-1] if page.blocks else None
    text = PAGE_FURNITURE.sub("", last.text).strip() if last and last.kind == "note" else ""
    return text if re.match(r"[^\W\d]{2}", text) else ""


def _options(rows: list[list[str]]) -> list[str]:
    """Options that are each a letter, a tab and some words line up as a table does, in one column or in several."""
    rows = [[cell for cell in row if cell] for row in rows]
    marks = [f" {row.pop()}" for row in rows[-1:] if len(row) % 2 and marks_for(row[-1])]
    found = sorted((row[at].strip("(.)"), row[at + 1]) for row in rows for at in range(0, len(row) - 1, 2))
    if (
        any(len(row) % 2 for row in rows)
        or len(found) < 2
        or [letter for letter, _ in found] != list("ABCDEFGH"[: len(found)])
    ):
        return []
    return [f"{letter}) {text}" for letter, text in found] + marks


def _numbered_rows(rows: list[list[str]], heads: list[str]) -> Iterator[str]:
    """Nothing for a table of data. `heads` are those of the last such table, which a next page may go on with."""
    if len(rows) == 2 and len(rows[0]) > 3 and _count_on(rows[0][1:]) and _NUMBER_HEAD.fullmatch(rows[0][0]):
        rows = [list(column) for column in zip(*rows, strict=False)]
    if not rows or len(rows[0]) < 2:
        return
    if is_headed := bool(_NUMBER_HEAD.fullmatch(rows[0][0])):
        heads[:] = rows[0]
    own = heads if len(heads) == len(rows[0]) else [""] * len(rows[0])
    body = [row for row in rows[is_headed:] if any(row) and row[:1] != heads[:1] and len(row) == len(own)]
    # A long key is set in several pairs of columns.
    starts = [at for at, head in enumerate(own) if not at or (head and head == own[0])]
    groups = [(start, end) for start, end in zip(starts, [*starts[1:], len(own)], strict=True)]
    cells = [
        [row[start], *(row[at] for at in range(start + 1, end) if not _FOR_THE_MARKER.fullmatch(own[at]))]
        for start, end in groups
        for row in body
    ]
    labels = [_ROW_LABEL.fullmatch(row[0]) for row in cells]
    is_wordy = any(len(cell.split()) > 5 for row in cells for cell in row)
    if not any(own) and not (is_wordy and all(labels) and any(label and label["number"] for label in labels)):
        return
    if 2 * sum(bool(label) and any(row[1:]) for label, row in zip(labels, cells, strict=True)) <= len(labels):
        return
    for label, (first, *rest) in zip(labels, cells, strict=True):
        said = [cell for cell in rest if cell]
        if not any(own) and len(said) > 1 and said[-1].isdigit():
            said[-1] = f"[{said[-1]}]"
        parts = re.findall(r"[ivx]+|[a-h]", label["part"]) if label else []
        while len(said) > 1 and _PART_CELL.fullmatch(said[0]):
            parts.append(said.pop(0).strip("()"))
        opening = first if not label else f"{label['number']}." if label["number"] else ""
        if text := " ".join([opening, *(f"({part})" for part in parts), *said]).strip():
            yield text


def _count_on(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and all(int(cell) == int(cells[0]) + at for at, cell in enumerate(cells))
