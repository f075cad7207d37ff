"""Finds the pages of a table of contents or an index, in any language, by their entries that point to pages."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from yat.extract.document import Document, Page
from yat.text.patterns import regex

Listing = Literal["contents", "index"]

_ENTRIES = 4  # on a page that has no title to say what it is
_INDEX_ENTRIES = 12
_ENTRY_CHARS = 130  # the most text for each entry, on average
_INDEX_ENTRY_CHARS = 70
_IN_ORDER = 0.75  # of the entries; the rest are sub-entries, or numbers that belong to a title
_FRONT, _BACK = 0.12, 0.25  # of a book: where contents and an index may stand with no title
_LAST_PAGES = 8  # a colophon and advertisements may follow the index
_HIGHEST_PAGE = 3000  # an excerpt points beyond its own last page
_PAGE = r"(\d{1,4}|[ivxlc]{1,8})"
_LEADER = regex(rf"[.·…_](?: ?[.·…_]){{3,}}+\s*+{_PAGE}?")
_LAST_NUMBER = regex(r"(?<![\w.,])\d{1,4}$", re.MULTILINE)
# A title, then its page: at the end of a line, or before the next entry where the lines have been run together.
_ENTRY = regex(r"([^\W\d_][^\n|]{2,150}?)[\s|.]+(\d{1,4})(?=$| \d+(?:\.\d+)*\.? | [^\W\d_a-z])", re.MULTILINE)
_REFERENCES = regex(r"(?:, |(?<=\D),|[，、] ?)\d{1,4}(?:[–-]\d{1,4}|f{1,2}\.?|n)?(?=[,，;\s]|$)")
_BARE_REFERENCES = regex(r"(?<=[^\d\s|,])(?: +| \| )\d{1,4}(?=[,–-] ?\d|$| [^\W\d])", re.MULTILINE)
_INITIAL = regex(r"(?:^|(?<=\d) )([^\W\d_])", re.MULTILINE)
_TABLE_EDGE = regex(r"^\|(?: --- \|)+\n|^\| | \|$", re.MULTILINE)
_NOT_LETTERS = regex(r"[\W\d_]+")


class _Evidence(NamedTuple):
    kind: Listing | None  # what the page is, taken by itself
    hint: bool  # it has enough entries to be the first or last page of a listing


def find_listings(document: Document, titled: dict[int, Listing]) -> dict[int, Listing]:
    """Which pages are contents or index, by page index. `titled` has those whose heading says that they are."""
    book = _Book(document)
    evidence = [book.weigh(index, titled.get(index)) for index in range(len(document.pages))]
    found = {index: page.kind for index, page in enumerate(evidence) if page.kind}
    for step in (1, -1):
        for index in range(len(evidence))[::step]:
            if index not in found and evidence[index].hint and index - step in found:
                found[index] = found[index - step]
    return found if titled or len(found) < len(evidence) else {}  # with no other page, it lists nothing


class _Book:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._letters: dict[int, str] = {}

    def weigh(self, index: int, title: Listing | None) -> _Evidence:
        pages = self._document.pages
        text = pages[index].text
        text = _TABLE_EDGE.sub("", text) if "| --- |" in text else text
        if not text:
            return _Evidence(None, False)
        leaders = _LEADER.findall(text) if ". . ." in text or "...." in text or "……" in text or "···" in text else []
        in_front, in_back = index < max(4, _FRONT * len(pages)), index >= (1 - _BACK) * len(pages) - 1
        if not (leaders or title or (self._document.paged and (in_front or in_back))) or _teaches(pages[index]):
            return _Evidence(None, False)
        if not (leaders or title) and sum(map(text.count, "0123456789")) < len(text) / _ENTRY_CHARS:
            return _Evidence(None, False)
        bare = _LEADER.sub(lambda leader: f"  {leader[1] or ''}", text) if leaders else text
        numbers = [int(number) for number in leaders if number.isdigit()]
        # Leaders also stand in forms, price lists and printouts, but do not lead to pages there.
        pointers = max(sum(map(bool, leaders)), min(len(leaders), len(_LAST_NUMBER.findall(text))))
        is_dense = len(bare) < _ENTRY_CHARS * pointers
        if is_dense and pointers >= _ENTRIES:
            if _share_in_order(numbers) >= _IN_ORDER and (
                title or in_front or len(numbers) >= 2 * _ENTRIES or self._points_to_titles(index, bare)
            ):
                return _Evidence(title or "contents", True)
            if title or (in_back and _is_alphabetical(bare)):
                return _Evidence(title or "index", True)
        after_commas = len(_REFERENCES.findall(bare))
        references = after_commas + len(_BARE_REFERENCES.findall(bare))
        is_referring = len(bare) < _INDEX_ENTRY_CHARS * references
        if title and (is_referring or is_dense or self._lists_sections(text)):
            return _Evidence(title, True)
        if in_back and is_referring and references >= _INDEX_ENTRIES and _is_alphabetical(bare):
            # A table of numbers in an appendix has no commas, and code that has them is not at the very end.
            is_last = len(pages) - index <= max(_LAST_PAGES, len(pages) / 30)
            is_code = sum(map(bare.count, "=;{[")) > references / 2
            return _Evidence(
                "index" if is_last and after_commas > references / 5 and not is_code else None, not is_code
            )
        if (in_front or title or index >= len(pages) - 4) and self._points_to_titles(index, bare):
            return _Evidence(title or "contents", True)
        ends_in_numbers = len(_LAST_NUMBER.findall(bare)) > bare.replace("\n\n", "\n").count("\n") / 2
        return _Evidence(None, is_dense or (is_referring and ends_in_numbers))

    def _points_to_titles(self, index: int, text: str) -> bool:
        """The entries are in the order of their pages, and their titles come again in the book."""
        entries = [(_letters(title), int(page)) for title, page in _ENTRY.findall(text) if int(page) < _HIGHEST_PAGE]
        if len(entries) < _ENTRIES or len(text) > _ENTRY_CHARS * len(entries):
            return False
        if _share_in_order([page for _, page in entries]) < _IN_ORDER or len({page for _, page in entries}) < 3:
            return False
        # Each title then stands on the page that it names, but for the pages before page 1.
        offsets: list[int] = []
        sample = entries[:: max(1, len(entries) // 8)]
        for title, page in sample:
            offsets += {
                other - page
                for other in range(len(self._document.pages))
                if other != index and title[-30:] in self._letters_of(other)
            }
        return max(map(offsets.count, set(offsets)), default=0) >= max(3, len(sample) / 2)

    def _lists_sections(self, text: str) -> bool:
        """Contents with no page numbers, as in an e-book."""
        titles = {_letters(section.title) for section in self._document.sections}
        lines = [letters for line in text.splitlines()[1:] if (letters := _letters(line))]
        return bool(lines) and sum(line in titles for line in lines) >= len(lines) / 3

    def _letters_of(self, index: int) -> str:
        if index not in self._letters:
            self._letters[index] = _letters(self._document.pages[index].text)
        return self._letters[index]


def _teaches(page: Page) -> bool:
    """A chapter may open with its own contents, and go on to teach on the same page."""
    sentences = (block.text for block in page.blocks if block.is_text and block.text.endswith((".", "。")))
    prose = sum(
        len(text)
        for text in sentences
        if sum(map(str.isdigit, text[:300])) < 10 and ". . ." not in text and "...." not in text
    )
    return prose > min(600, len(_LEADER.sub("", page.text)) / 2)


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()


def _is_alphabetical(text: str) -> bool:
    """Sub-entries and columns read out of turn disturb the order, so half of the entries will do."""
    initials = [unicodedata.normalize("NFD", initial)[0].casefold() for initial in _INITIAL.findall(text)]
    return len(initials) >= _ENTRIES and _share_in_order(initials) >= 0.45


def _share_in_order(values: Sequence[Any]) -> float:
    """The longest subsequence that never falls, as a share of the whole."""
    ends: list[Any] = []
    for value in values:
        place = bisect_right(ends, value)
        ends[place : place + 1] = [value]
    return len(ends) / len(values) if values else 1.0
