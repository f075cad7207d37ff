"""Marks the worked examples: the problem of each, its steps and its result."""

import re

from yat.extract.document import Block, Purpose
from yat.extract.textbook.book import Book, Entry
from yat.extract.textbook.titles import EXAMPLE, SOLUTION

_STEP = re.compile(r"(?:strategy|approach|plan|set ?up|solve|execute|proof|step \d|solution|lösung|beweis)\b", re.I)
_RESULT = re.compile(r"(?:discussion|significance|conclusion|result|evaluate|analysis|check|answer)\b", re.IGNORECASE)
_FIRST_STEP = re.compile(r"Step 1\b")
_LONGEST_PROBLEM = 12  # blocks, where no box shows its end


def mark_examples(book: Book) -> None:
    entries, place = book.entries, 0
    while place < len(entries):
        label = _label_of(book, place)
        end = _end_of(book, place) if label else place + 1
        if label and (end > place + 1 or not entries[place].is_title):
            _mark(entries[place:end], label)
        place = end


def _label_of(book: Book, place: int) -> str:
    entry = book.entries[place]
    if entry.block.purpose or entry.block.kind not in ("prose", "note", "heading"):
        return ""
    if found := EXAMPLE.match(entry.text):
        rest = entry.text[found.end() :]
        is_set_off = (
            entry.is_title or entry.block.look.lead or any(found[0].startswith(term) for term in entry.block.terms[:1])
        )
        is_label = found["number"] or not rest or rest[0] in ".:："
        is_closed = found["number"] and rest[:1] in ("", ".", ":")
        return found[0] if is_label and (is_set_off or is_closed) else ""
    # A box that goes through steps works an example, whatever its title.
    end = book.end_of_frame(place, book.end_of_section(place)) if entry.is_title and not entry.opens_section else None
    inside = book.entries[place : end or place]
    has_numbers = sum(bool(re.search(r"=|\d\d", other.text)) for other in inside) > 2
    return entry.text if has_numbers and any(_FIRST_STEP.match(other.text) for other in inside) else ""


def opens_stage(block: Block) -> bool:
    """Is it the title of a part of an example, such as "Solution"?"""
    return bool(_STEP.match(block.text) or _RESULT.match(block.text))


def _opens(entry: Entry, stage: re.Pattern[str]) -> bool:
    is_set_off = entry.is_title or entry.block.look.lead or entry.text.startswith("Step") or SOLUTION.match(entry.text)
    return bool(is_set_off and stage.match(entry.text))


def _end_of(book: Book, start: int) -> int:
    entries = book.entries
    later = (at for at in range(start + 1, book.end_of_section(start)) if _opens_another(entries[at]))
    limit = next(later, book.end_of_section(start))
    if (framed := book.end_of_frame(start, limit)) and framed > start + 1:
        return framed
    if entries[start].opens_section:
        while (
            limit < len(entries)
            and entries[limit].opens_section
            and (_opens(entries[limit], _STEP) or _opens(entries[limit], _RESULT))
        ):
            limit = book.end_of_section(limit)
        return limit
    if (
        entries[start].block.look.frames
        and entries[limit - 1].block.look.frames[:1] == entries[start].block.look.frames[:1]
        and limit < book.end_of_section(start)
    ):
        return limit  # the next one's box joins this one's
    start += start + 1 < limit and entries[start].is_title and entries[start + 1].is_title  # its own title
    end = book.end_of_thought(start, limit)
    ahead = range(end, min(limit, start + _LONGEST_PROBLEM))
    while (
        stage := next(
            (at for at in ahead if entries[at].is_title or entries[at].block.look.lead or _opens(entries[at], _STEP)),
            None,
        )
    ) is not None:
        if not (_opens(entries[stage], _STEP) or _opens(entries[stage], _RESULT)):
            break
        end = book.end_of_thought(stage, limit)
        while end < limit and (entries[end].block.kind == "list" or _leads_on(entries[end : min(limit, end + 2)])):
            end = book.end_of_thought(end, limit)
        ahead = range(end, min(limit, end + 3))
    return end


def _opens_another(entry: Entry) -> bool:
    return bool(entry.block.purpose in ("exercise", "answer") or (entry.block.look.lead and EXAMPLE.match(entry.text)))


def _leads_on(entries: list[Entry]) -> bool:
    """A sentence of the working, which leads to its next equation."""
    return len(entries) == 2 and not entries[0].is_title and entries[1].block.kind == "equation"


def _mark(entries: list[Entry], label: str) -> None:
    stage: Purpose = "example"
    for entry in entries:
        if entry is not entries[0] and _opens(entry, _STEP):
            stage = "example_step"
        elif entry is not entries[0] and _opens(entry, _RESULT):
            stage = "example_result"
        entry.block.purpose = stage
        if entry.is_title:
            entry.block.kind = "heading"
    entries[0].block.label = label
    steps = [entry.block for entry in entries if entry.block.purpose == "example_step" and not entry.is_title]
    if stage == "example_step" and len(steps) > 1:
        steps[-1].purpose = "example_result"
