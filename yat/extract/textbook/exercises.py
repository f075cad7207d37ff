"""Gathers each exercise: its question and parts, its shared instructions, and an answer that follows it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from yat.extract.document import BLOCK_GAP, Answer, Exercise
from yat.extract.textbook.book import PART, Book, Entry
from yat.extract.textbook.numbering import Start, find_starts
from yat.extract.textbook.titles import EXAMPLE, SOLUTION, is_folded_answer
from yat.text.numerals import NUMBER_WORDS

_TASKS = r"(?:exercises?|questions?|problems?)"
_INSTRUCTIONS = re.compile(
    rf"\b(?:following|next) (?:(?P<count>\d+|{'|'.join(NUMBER_WORDS)}) )?(?:\w+ )?{_TASKS}\b"
    rf"|(?:\b{_TASKS} |^(?=\d+[–-]\d+\.? (?-i:[A-Z])))(?P<first>\d+) ?(?:[–—-]|to|through|and) ?(?P<last>\d+)",
    re.IGNORECASE,
)
_MARKS = re.compile(r"(?:\sPTS: \d|\nRubric: ).*", re.DOTALL)  # what is noted for the marker after an answer
_INSTRUCTIONS_REACH = 160  # characters into their paragraph


class _Instructions(NamedTuple):
    entries: Sequence[Entry]
    remaining: int  # the exercises that they are still for


def find_exercises(book: Book) -> list[Exercise]:
    """Also marks their blocks."""
    entries, starts, exercises = book.entries, find_starts(book), []
    shared, done = _Instructions((), 0), 0
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        shared = _instructions_for(book, start, done, shared)
        done = _end_of(book, start, following)
        own = entries[start.place : done]
        cut = next((at for at in range(1, len(own)) if _opens_answer(own[at])), len(own))
        if cut < len(own) and (framed := book.end_of_frame(start.place + cut, done)) and framed > start.place + cut + 1:
            done, own = framed, entries[start.place : framed]
        if exercise := _exercise(start, own[:cut], shared.entries):
            exercise.answer = _answer(start, own[cut:])
            exercises.append(exercise)
        for place, entry in enumerate([*shared.entries, *own], start=-len(shared.entries)):
            if not entry.opens_section or place >= cut:
                entry.block.purpose = "exercise" if place < cut else "answer"
        shared = shared._replace(remaining=shared.remaining - 1)
    for entry in entries:
        if entry.under.topic == "exercises" and not entry.block.purpose and entry.block.kind != "heading":
            entry.block.purpose = "exercise"
    return exercises


def _opens_answer(entry: Entry) -> bool:
    return bool(SOLUTION.match(entry.text.lstrip("[("))) or is_folded_answer(entry.block)


def _is_instruction(entry: Entry) -> bool:
    found = _INSTRUCTIONS.search(entry.text[:_INSTRUCTIONS_REACH])
    is_for_parts = (
        found and found[0].lower().startswith("following") and entry.text.endswith(":") and not found["count"]
    )
    return (
        bool(found) and not PART.match(entry.text) and not (is_for_parts and not entry.text.startswith(("For", "In")))
    )


def _end_of(book: Book, start: Start, following: Start | None) -> int:
    entries = book.entries
    limit = min(book.end_of_section(start.place), following.place if following else len(entries))
    if entries[start.place].under.topic != "answers":
        limit = next((at for at in range(start.place + 1, limit) if entries[at].under.topic == "answers"), limit)
    is_in_set = entries[start.place].under.topic == "exercises" or entries[start.place].opens_section
    framed = book.end_of_frame(start.place - (not start.label.number and not start.label.name and not is_in_set), limit)
    if framed and framed > start.place + 1:
        end = framed
    elif is_in_set or (start.heading and following and following.place == limit):
        ends = (at for at in range(start.place + 1, limit) if _ends_exercise(entries[at], entries[at - 1]))
        end = next(ends, limit)
    else:
        end = book.end_of_thought(start.place, limit)
    # Its options or its answer may stand outside its box.
    while end < limit and (PART.match(entries[end].text) or _opens_answer(entries[end])):
        is_answer = not PART.match(entries[end].text)
        framed = book.end_of_frame(end, limit) if is_answer else None
        rest = next((at for at in range(end + 1, limit) if _ends_exercise(entries[at], entries[at - 1])), limit)
        end = (
            framed
            if framed and framed > end + 1
            else rest
            if is_in_set and is_answer
            else book.end_of_thought(end, limit)
        )
    return end


def _ends_exercise(entry: Entry, before: Entry) -> bool:
    is_own_title = _opens_answer(entry) or entry.text.endswith((":", "?")) or before.is_title
    return _is_instruction(entry) or bool(entry.is_title and (EXAMPLE.match(entry.text) or not is_own_title))


def _instructions_for(book: Book, start: Start, done: int, shared: _Instructions) -> _Instructions:
    """What stands between the last exercise, which ended at `done`, and this one."""
    entries = book.entries
    first = start.place
    while first > done and not entries[first - 1].is_title and not entries[first].opens_section:
        first -= 1
    between = entries[first : start.place]
    opening = next((at for at, entry in enumerate(between) if _is_instruction(entry)), None)
    if opening is None:
        is_first_of_set = first > done and bool(start.heading) and entries[start.place].under.topic == "exercises"
        if between and is_first_of_set and not entries[start.place].opens_section:
            return _Instructions(between, 1000)
        return (
            shared
            if first == done and shared.remaining > 0 and not entries[first].opens_section
            else _Instructions((), 0)
        )
    found = _INSTRUCTIONS.search(between[opening].text)
    assert found
    count = (found["count"] or "").lower()
    if found["last"]:
        return _Instructions(between[opening:], int(found["last"]) - start.value + 1)
    return _Instructions(between[opening:], int(count) if count.isdigit() else NUMBER_WORDS.get(count, 1000))


def _text_of(entries: Sequence[Entry], skip: int = 0) -> str:
    """`skip` is the length of the label that they open with."""
    texts = [_shown(entry)[0 if place else skip :].strip() for place, entry in enumerate(entries)]
    return BLOCK_GAP.join(filter(None, _with_breaks_mended(entries, texts)))


def _shown(entry: Entry) -> str:
    block = entry.block
    if block.kind == "figure" and block.text.startswith("[Figure"):  # it has no caption
        return ""
    return f"```\n{block.text}\n```" if block.kind == "code" else block.text


def _with_breaks_mended(entries: Sequence[Entry], texts: list[str]) -> Iterator[str]:
    """A paragraph that runs over a page break is one."""
    held = ""
    for before, entry, text in zip([None, *entries], entries, texts, strict=False):
        is_broken = before and before.place[0] != entry.place[0] and before.block.is_text and held[-1:] not in ".?!:"
        if is_broken and entry.block.kind in ("prose", "note") and not PART.match(text):
            held += f" {text}"
        else:
            yield held
            held = text
    yield held


def _exercise(start: Start, own: Sequence[Entry], instructions: Sequence[Entry]) -> Exercise | None:
    first, every = own[0], [*instructions, *own]
    question = _text_of(own, start.label.end)
    if not question and not any(entry.block.kind == "figure" for entry in own):
        return None
    return Exercise(
        number=start.label.number,
        question=question,
        places=[entry.place for entry in every],
        chapter=first.under.chapter,
        section=first.under.section,
        heading=start.heading or start.label.name,
        instructions=_text_of(instructions),
        reliable=all(entry.block.reliable for entry in every),
        page=first.place[0],
    )


def answer_of(number: str, entries: Sequence[Entry], skip: int) -> Answer | None:
    text = _MARKS.sub("", _text_of(entries, skip)).rstrip("; \n")
    if not text and not any(entry.block.kind == "figure" for entry in entries):
        return None
    is_read = all(entry.block.reliable or entry.block.kind == "figure" for entry in entries)
    return Answer(number, text, [entry.place for entry in entries], reliable=is_read)


def _answer(start: Start, entries: Sequence[Entry]) -> Answer | None:
    entries = entries[bool(entries and is_folded_answer(entries[0].block)) :]
    if not entries:
        return None
    is_bracketed = entries[0].text[0] in "[("
    opening = SOLUTION.match(entries[0].text, is_bracketed)
    # "Solution for (a)" says which part it answers, and so stays.
    answer = answer_of(start.label.number, entries, opening.end() if opening and "(" not in opening[0] else 0)
    if answer and is_bracketed:
        answer.text = re.sub(r"[\])]\.?$", "", answer.text)
    return answer
