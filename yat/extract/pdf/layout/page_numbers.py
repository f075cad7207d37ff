"""Finds the number printed on each page. A PDF's own labels are often missing or wrong."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from yat.extract.pdf.layout.edge_rows import EdgeRow
from yat.text.numerals import ROMANS, roman

_NEIGHBOURS = 6  # how far away another page may be and still confirm a page number
_UNNUMBERED_RUN = 3  # pages in a row that a book counts without printing their numbers
_MOST = 0.8  # of the pages; with so many in step, the book numbers them one by one
_FIRST_YEAR = 1800  # a lone number this high, on a single page, is a date
_MAY_HOLD_NUMBER = re.compile(r"\d|\b[ivxlcIVXLC]+\b")
_NUMBER = re.compile(r"([A-Z][-–]?|\d{1,2}[-–])??(\d{1,4})")  # 12, or 3-12 and A-12 where each chapter counts anew
_PAGE_WORD = r"(?:page|seite|p[aá]g(?:ina|\.)?|[ps]\.|slide|folie|стр(?:аница|\.)?|第)"
_DRESSED = re.compile(
    rf"(?:{_PAGE_WORD} ?|[-–—\[(|·•~] ?)?(?P<number>[\w–-]+?)"
    r"(?P<total> ?(?:/|of|von|de|sur|di|из) ?\d+)?(?: ?[-–—\])|·•~.页頁])?",
    re.IGNORECASE,
)
_NAMED = re.compile(rf"(?<!\w){_PAGE_WORD} ?(\d{{1,4}})(?!\d)|(?<![\d/])(\d{{1,4}}) ?(?:/|of) ?\d+$", re.IGNORECASE)
_ENDS_A_TASK = re.compile(r"[.?] ?[\[(]\d{1,2}(?: marks?)?[\])]$")
_NUMBERED_SENTENCE = re.compile(r"\d{1,3} [A-Z(](?=.* [a-z]).*[.?:]")
# These are numbered too, and may well come one to a page.
COUNTED = re.compile(
    r"(?:chapter|section|part|lecture|lesson|unit|week|day|step|exercise|problem|question|task|example|figure|table"
    r"|kapitel|aufgabe|übung|beispiel|abbildung|chapitre|exercice|cap[ií]tulo|ejercicio) [\dIVX]+\W?$",
    re.IGNORECASE,
)


class Number(NamedTuple):
    series: str  # "" for arabic, "i" or "I" for roman, or else what is printed before the digits
    value: int

    def plus(self, pages: int) -> "Number":
        return Number(self.series, self.value + pages)

    def __str__(self) -> str:
        if self.series in ("i", "I"):
            return roman(self.value).upper() if self.series == "I" else roman(self.value)
        return f"{self.series}{self.value}"


class Printed(NamedTuple):
    """A number in a row at the edge of a page, which may be the page's own."""

    number: Number
    row: EdgeRow
    is_alone: bool  # no words stand next to it


def find_numbers(edges: list[list[EdgeRow]], large: float) -> dict[int, Printed]:
    """By page index. Words in type of the size `large` are a heading, and hold no page number."""
    times = Counter(row.words for rows in edges for row in rows)
    # A header may be a numbered title or a question too, but then it comes back.
    margins = (
        [
            row
            for row in rows
            if (row.words and times[row.words] > 1 and not _ENDS_A_TASK.search(row.text)) or not _is_text(row)
        ]
        for rows in edges
    )
    candidates = [[printed for row in rows for printed in _candidates(row, large)] for rows in margins]
    found = _in_step(candidates)
    return _in_usual_place(candidates, found) | _rising(candidates, found) | found


def page_labels(found: dict[int, Printed], pdf_labels: list[str]) -> list[str]:
    """Chapter openings and blank pages print no number, and count on from the pages that do."""
    numbered = sorted(found)
    labels = []
    for index, pdf_label in enumerate(pdf_labels):
        place = bisect_left(numbered, index)
        before, after = numbered[place - 1] if place else None, numbered[place] if place < len(numbered) else None
        onward = found[before].number.plus(index - before) if before is not None else None
        back = found[after].number.plus(index - after) if after is not None else None
        number = None
        if after is not None and back and back.value > 0:
            starts_series = before is None or found[before].number.series != back.series
            is_nearer = before is None or after - index <= index - before
            if after == index or back == onward or starts_series or (is_nearer and after - index <= _UNNUMBERED_RUN):
                number = back
        if number is None and before is not None and index - before <= _UNNUMBERED_RUN:
            number = onward
        labels.append(str(number) if number else pdf_label or str(index + 1))
    return labels


def _is_text(row: EdgeRow) -> bool:
    """A numbered item, or a question with its number or its marks. The page's number would take the row with it."""
    return row.is_item or bool(_ENDS_A_TASK.search(row.text) or _NUMBERED_SENTENCE.fullmatch(row.text))


def _candidates(row: EdgeRow, large: float) -> list[Printed]:
    found: list[Printed] = []
    if not _MAY_HOLD_NUMBER.search(row.text):
        return found
    for place, line in enumerate(row.lines):
        dressed = _DRESSED.fullmatch(line.text)
        if dressed and (number := _parse(dressed["number"])):
            # Beside words in a row that does not stand apart, it is a cell, or the mark of a footnote.
            if len(row.lines) == 1 or row.is_apart:
                found.append(Printed(number, row, len(row.lines) == 1 or line.text != dressed["number"]))
        elif row.is_apart and line.size < large:
            words = line.text.split()
            named = _NAMED.search(line.text)
            ends = [named[1] or named[2]] if named else []
            ends += words[:1] if place == 0 else []
            ends += words[-1:] if line is row.lines[-1] and not COUNTED.search(line.text) else []
            found += [Printed(number, row, False) for word in ends if (number := _parse(word))]
    return found


def _parse(word: str) -> Number | None:
    if word.lower() in ROMANS and (word.islower() or word.isupper()):
        return Number("i" if word.islower() else "I", ROMANS[word.lower()])
    match = _NUMBER.fullmatch(word)
    return Number(match[1] or "", int(match[2])) if match else None


def _in_step(candidates: list[list[Printed]]) -> dict[int, Printed]:
    """A page number keeps its distance from the physical number; any other number does not."""
    by_origin: dict[Number, dict[int, list[Printed]]] = defaultdict(lambda: defaultdict(list))
    for index, page in enumerate(candidates):
        for printed in page:
            by_origin[printed.number.plus(-index)][index].append(printed)
    found = {}
    for index, page in enumerate(candidates):
        ranked = []
        for printed in page:
            pages = by_origin[printed.number.plus(-index)]
            near = [pages[other] for other in range(index - _NEIGHBOURS, index + _NEIGHBOURS + 1) if other in pages]
            level = len({id(others) for others in near for other in others if printed.row.is_level_with(other.row)})
            # A chapter's first page has its number alone, at the foot, wherever the others have theirs.
            votes = len(near) if printed.is_alone else level
            is_plain = printed.is_alone or printed.number.series in ("i", "I") or len(candidates) <= 3
            if votes >= (2 if is_plain and printed.row.is_apart else 3):
                ranked.append(((level > 1, len(pages), printed.is_alone, -printed.row.depth), printed))
        if ranked:
            found[index] = max(ranked, key=lambda item: item[0])[1]
    # Footnotes or exercises may keep step for a few pages, while the page numbers pass them by.
    return {index: printed for index, printed in found.items() if not _is_passed_by(index, printed, by_origin, found)}


def _is_passed_by(
    index: int, printed: Printed, by_origin: dict[Number, dict[int, list[Printed]]], found: dict[int, Printed]
) -> bool:
    own = by_origin[printed.number.plus(-index)]
    if len(own) > 2 * _NEIGHBOURS:
        return False
    before = {found[other].number.plus(-other) for other in range(index - _NEIGHBOURS, index) if other in found}
    after = {found[other].number.plus(-other) for other in range(index + 1, index + _NEIGHBOURS) if other in found}
    return any(len(by_origin[origin]) > len(own) for origin in before & after)


def _in_usual_place(candidates: list[list[Printed]], found: dict[int, Printed]) -> dict[int, Printed]:
    """A number that is out of step, but stands alone where the pages nearby have theirs."""
    return {
        index: printed
        for index, page in enumerate(candidates)
        if index not in found
        for printed in page
        for other in range(index - _NEIGHBOURS, index + _NEIGHBOURS + 1)
        if printed.is_alone and other in found and printed.row.is_level_with(found[other].row)
    }


def _rising(candidates: list[list[Printed]], in_step: dict[int, Printed]) -> dict[int, Printed]:
    """Numbers that only never fall: slides shown in steps, an excerpt with gaps, or one page by itself."""
    if len(in_step) > _MOST * len(candidates):
        return {}
    slots: list[dict[int, Printed]] = []
    for index, page in enumerate(candidates):
        for printed in page:
            row = printed.row
            is_set_off = printed.is_alone or any(line.text == str(printed.number) for line in row.lines)
            if row.is_apart and row.depth == 0 and (is_set_off or _NAMED.search(row.text)):
                slot = next((slot for slot in slots if row.is_level_with(next(iter(slot.values())).row)), None)
                if slot is None:
                    slots.append(slot := {})
                if index not in slot or in_step.get(index) is printed:
                    slot[index] = printed
    for slot in sorted(slots, key=len, reverse=True):
        steps = [
            b.number.value - a.number.value for a, b in pairwise(slot.values()) if a.number.series == b.number.series
        ]
        rises = sum(step > 0 for step in steps) >= len(steps) / 5 and sum(step < 0 for step in steps) <= len(steps) / 10
        agrees = all(in_step.get(index, printed).number == printed.number for index, printed in slot.items())
        if len(slot) > len(candidates) / 2 and rises and (agrees or len(in_step) < len(slot) / 2):
            return {index: printed for index, printed in slot.items() if steps or printed.number.value < _FIRST_YEAR}
    return {}
