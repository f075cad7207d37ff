"""Parts the blocks in which a book has run several things together: short exercises, answers or objectives."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from yat.extract.blocks import BULLET
from yat.extract.document import Block
from yat.extract.textbook.book import Book, Entry
from yat.extract.textbook.titles import BARE_LABEL
from yat.text.formulas.spans import FORMULA, UNREAD
from yat.text.tokens import content_terms

_NUMBER = re.compile(r"(?:^|(?<=\s))((?:\d{1,2}\.){0,2})(\d{1,3})[.)](?=\s)")
_ANSWER = re.compile(r"(?<=[.?!]\s)[\[(]?(?:(?:Answer|Ans\.?|Sol\.?|Solution|Solución|Lösung|Réponse):|Ans\.) ")
_PLACE = re.compile(r"(?:chapter|section) \d[\d.]*:? (?=\d+\. )", re.IGNORECASE)
_STARRED = re.compile(r"\s[*•] (?=[A-Z])")
_SHORT = 30  # characters, of an answer that shares its line
_FARTHEST = 6  # between the numbers of two answers in a row


def part_run_ins(book: Book) -> bool:
    """Returns whether it changed any page, and so left the book's entries behind."""
    pages, has_parted = {page.number: page for page in book.document.pages}, False
    for after, entry in pairwise([None, *reversed(book.entries)]):
        assert entry
        if entry.block.kind in ("prose", "list", "note", "equation") and (cuts := _cuts(entry, after)):
            pages[entry.place[0]].blocks[entry.place[1] : entry.place[1] + 1] = _parts(entry.block, cuts)
            has_parted = True
    return has_parted


def _cuts(entry: Entry, after: Entry | None) -> list[int]:
    text = entry.text
    if entry.under.topic in ("answers", "exercises"):
        masked = FORMULA.sub(lambda found: "x" * len(found[0]), text)
        answer = _ANSWER.search(masked) if entry.under.topic == "exercises" else None
        if answer:
            return [answer.start()]
        start = place.end() if (place := _PLACE.match(masked)) else 0
        cuts = _bold_numbers(masked[start:], entry) or _numbers_in_a_row(masked[start:], entry, after)
        return [start] * bool(start) + [start + cut for cut in cuts]
    starred = [found.end() - 2 for found in _STARRED.finditer(text)] if ": * " in text or ": • " in text else []
    return starred if starred and text[: starred[0]].rstrip().endswith(":") else []


def _bold_numbers(text: str, entry: Entry) -> list[int]:
    numbers = [term for term in entry.block.terms if BARE_LABEL.fullmatch(term)]
    cuts, end = list[int](), 0
    for number in numbers if len(numbers) > 1 or entry.under.topic == "answers" else ():
        if not (found := re.compile(rf"(?<!\S){re.escape(number)}(?=\s)").search(text, end)):
            return []
        cuts, end = [*cuts, found.start()], found.end() + 2
    is_rising = all(_value(one) < _value(other) for one, other in pairwise(numbers))
    is_alike = len({re.sub(r"\d+", "", number) for number in numbers}) == 1
    return (
        [cut for cut in cuts if cut] if is_rising and is_alike and (len(numbers) > 1 or numbers[0][-1] == ".") else []
    )


def _value(number: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", number)))


def _numbers_in_a_row(text: str, entry: Entry, after: Entry | None) -> list[int]:
    found = list(_NUMBER.finditer(text))
    if len(found) < 2 or found[0].start():
        return []
    farthest = _FARTHEST if entry.under.topic == "answers" else 1
    row = found[:1]
    for number in found[1:]:
        has_answer = number.start() > row[-1].end() + 1  # in "1. 4. 2. 12.", the 4 is one
        if has_answer and number[1] == row[0][1] and 0 < int(number[2]) - int(row[-1][2]) <= farthest:
            row.append(number)
    following = _NUMBER.match(after.text) if after else None
    if following and following[1] == row[0][1] and int(row[0][2]) < int(following[2]) <= int(row[-1][2]):
        return []
    if any(_ends_sentence(text, number) for number in row[1:]):
        return []
    # One number may well end a sentence. It takes a second, or a word, a formula or a full stop before it.
    between = text[row[0].end() : row[1].start()] if len(row) == 2 else ""
    is_closed = between.endswith((". ", "; ")) and len(between) < _SHORT and " 1. " not in between[1:]
    are_brief = len(between.split()) == 1 and len(text[row[-1].end() :].split()) == 1
    is_sure = len(row) > 2 or is_closed or are_brief or bool(re.fullmatch(r" (?:x+|\(?[A-Ea-e]\)?) ", between))
    return [number.start() for number in row[1:]] if is_sure else []


def _ends_sentence(text: str, number: re.Match[str]) -> bool:
    """As in "divide by 2. Then", where what stands before the number could end no answer."""
    last = text[max(0, number.start() - 20) : number.start()].split()[-1]
    is_open = last in ("=", "+", "×", "−") or (len(last) > 1 and last.isalpha() and not content_terms(last))
    return is_open and not last[0].isupper() and text[number.end() + 1 :][:1].isupper()


def _parts(block: Block, cuts: list[int]) -> Iterator[Block]:
    for start, end in pairwise([0, *cuts, len(block.text)]):
        text = block.text[start:end].strip().rstrip(";," * (end < len(block.text)))
        first = text.split(maxsplit=1)[0]
        is_item = text[:2] in ("* ", "• ") and bool(start)
        lead = (
            block.look.lead
            if not start
            else first * bool((block.look.lead or first in block.terms) and bool(BARE_LABEL.fullmatch(first)))
        )
        is_read = block.reliable or UNREAD not in text
        yield replace(
            block,
            kind="list" if is_item else block.kind,
            text=BULLET + text[2:] if is_item else text,
            terms=tuple(term for term in block.terms if term in text),
            reliable=is_read,
            box=None if is_read else block.box,
            images=() if is_read else block.images,
            look=block.look._replace(lead=lead),
        )
