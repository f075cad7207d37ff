"""Tells the blocks that open exercises from the numbered steps and lists around them and inside them."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from yat.extract.textbook.book import Book, Entry
from yat.extract.textbook.titles import SOLUTION, Label, exercise_label, is_lone_exercise, names_tasks, topic_of

_ASKS = re.compile(r"[?？]|___")
_TELLS = re.compile(
    r"(?:Calculate|Compare|Compute|Define|Describe|Determine|Discuss|Evaluate|Explain|Find|Prove|Show|Solve|State|Write)\b"
)
_RANGE = re.compile(r"\d+[–-]\d+ ")
_LONGEST_GAP = 12  # in the numbers of a set; a book may print only some of its exercises


class Start(NamedTuple):
    place: int  # among the book's entries
    label: Label
    heading: str  # of its set; empty for an exercise that stands in the text

    @property
    def value(self) -> int:
        return count_of(self.label)


def count_of(label: Label) -> int:
    return int(re.split(r"\D", label.number)[-1] or 0)


def is_deeper(entry: Entry, than: Entry) -> bool:
    """Any farther, and it is in another column."""
    return 0.9 < entry.block.look.indent - than.block.look.indent < 9


def find_starts(book: Book) -> list[Start]:
    starts: list[Start] = []
    places = (place for place, entry in enumerate(book.entries) if entry.under.topic not in ("answers", "apparatus"))
    for _, chapter in groupby(places, key=lambda place: book.entries[place].under.chapter):
        found, likely, strays = list[Start](), list[Start](), list[Start]()
        for heading, run in _titled_runs(book, list(chapter)):
            labelled = [Start(at, label, heading) for at in run if (label := _label_of(book.entries[at]))]
            found += [start for start in labelled if start.label.name]
            numbered = [start for start in labelled if not start.label.name]
            bold = [start for start in numbered if book.entries[start.place].block.look.lead]
            if len(numbered) < len(labelled) and not bold:  # those after a named exercise are its parts
                numbered = list(takewhile(lambda start: not start.label.name, labelled))
                if len(numbered) < 2 or not heading:
                    continue
            if heading:
                found += list(_in_sequence(book, numbered) if labelled else _unnumbered(book, run, heading, found))
            else:
                strays += bold
                title = book.entries[run[0]].text
                in_order = [start._replace(heading=title) for start in _in_sequence(book, numbered)]
                if _stand_alone(book, run, numbered) and names_tasks(title) and _are_tasks(book, in_order):
                    found += in_order
                elif _stand_alone(book, run, numbered) and _are_questions(book, title, numbered):
                    likely += in_order
        # Where the author has said which the exercises are, other numbered questions are part of the text.
        found = found or likely
        starts += sorted({start.place: start for start in _filling_gaps(book, found, strays) + found}.values())
    return starts


def _label_of(entry: Entry) -> Label | None:
    if entry.block.kind in ("code", "table", "figure", "equation") or entry.heads_a_set:
        return None
    if entry.is_title and is_lone_exercise(entry.text.rstrip(".:")):
        return Label("", len(entry.text), entry.text)
    if (found := _RANGE.match(entry.text)) and not found[0].startswith(f"{entry.under.chapter}-"):
        return None  # the instructions for several
    label = exercise_label(entry.text, entry.text if entry.block.kind == "heading" else entry.block.look.lead)
    # A numbered title is a heading, unless its number is set as an exercise's is.
    is_heading = (
        entry.is_title and label and (entry.block.kind == "heading" or not entry.text.startswith(f"{label.number}."))
    )
    return label if label and (label.name or not is_heading) else None


def _titled_runs(book: Book, places: list[int]) -> Iterator[tuple[str, list[int]]]:
    """The blocks from each title to the next, with the name of the set of exercises that they are in, if any."""
    heading, run = "", list[int]()
    for place in places:
        entry = book.entries[place]
        is_within = run and not entry.opens_section and (SOLUTION.match(entry.text) or _label_of(entry))
        if not run or entry.opens_section or (entry.is_title and not is_within):
            if run:
                yield heading, run
            is_set = entry.is_title and topic_of(entry.text) == "exercises" and not entry.opens_section
            in_set = entry.under.topic_title if entry.under.topic == "exercises" else ""
            heading, run = entry.text if is_set else in_set, []
        run.append(place)
    if run:
        yield heading, run


def _stand_alone(book: Book, run: list[int], numbered: list[Start]) -> bool:
    """Under a title that yat does not know, or none, there is little else."""
    return len(numbered) > 1 and numbered[0].place <= run[0] + 2 and (book.entries[run[0]].is_title or not run[0])


def _are_tasks(book: Book, numbered: list[Start]) -> bool:
    texts = [book.entries[start.place].text[start.label.end :] for start in numbered]
    return 2 * sum(bool(_ASKS.search(text) or _TELLS.match(text)) for text in texts) > len(texts)


def _are_questions(book: Book, title: str, numbered: list[Start]) -> bool:
    if names_tasks(title) and book.entries[numbered[0].place].block.look.lead:
        return True
    return 2 * sum(bool(_ASKS.search(book.entries[start.place].text)) for start in numbered) > len(numbered)


def _in_sequence(book: Book, numbered: list[Start]) -> Iterator[Start]:
    """Those that count on from one another, without the numbered lists inside them."""
    entries = book.entries
    if (
        any(bold := [bool(entries[start.place].block.look.lead) for start in numbered])
        and 3 * sum(bold) > len(bold) / 2
    ):
        numbered = [start for start, is_bold in zip(numbered, bold, strict=True) if is_bold]
    last, inner = None, 0
    for start, following in zip(numbered, [*numbered[1:], None], strict=False):
        if last:
            step = start.value - last.value
            is_same_kind = start.label.number.count(".") == last.label.number.count(".")
            is_under = is_deeper(entries[start.place], entries[last.place])
            # After exercise 2 with the parts 1 and 2, a 3 is a part if it is set as one, or another 3 follows.
            is_inner = start.value == inner + 1 and (
                step != 1 or is_under or (inner and following and following.value == start.value)
            )
            if is_inner or not is_same_kind or not 0 < step <= _LONGEST_GAP or (step > 1 and is_under):
                inner = start.value
                continue
        last, inner = start, 0
        yield start


def _unnumbered(book: Book, run: list[int], heading: str, found: list[Start]) -> Iterator[Start]:
    """In a set with no numbers, each item of its list is an exercise, or else each question."""
    title = book.entries[run[0]]
    if found and not title.opens_section and topic_of(title.text) != "exercises":
        return  # a bold line inside an exercise
    entries = [(place, book.entries[place]) for place in run if not book.entries[place].is_title]
    if not book.entries[run[0]].opens_section:  # a box in the text, which holds one exercise
        yield from (Start(place, Label("", 0), heading) for place, _ in entries[:1])
        return
    items = [(place, entry) for place, entry in entries if entry.text.startswith("- ")]
    for place, entry in items or entries:
        is_answer = SOLUTION.match(entry.text) or SOLUTION.fullmatch(book.entries[place - 1].text)
        if (not is_deeper(entry, items[0][1]) if items else entry.text.endswith("?")) and not is_answer:
            yield Start(place, Label("", 2 * bool(items)), heading)


def _filling_gaps(book: Book, found: list[Start], strays: list[Start]) -> list[Start]:
    """Exercises with no title over them, which have the numbers that the chapter's sets leave out."""
    sets = sorted(start for start in found if start.label.number and book.entries[start.place].block.look.lead)
    last_one = max((start.place for start in (*strays, *sets) if start.value == 1), default=0)
    any_asks = 4 * sum(bool(_ASKS.search(book.entries[stray.place].text)) for stray in strays) >= len(strays) or bool(
        sets
    )
    fitting: list[Start] = []
    for previous, stray in pairwise([None, *strays]):
        assert stray
        at = bisect_left(sets, stray)
        before, after = (
            max([*sets[max(0, at - 1) : at], *fitting[-1:]], default=None),
            next(iter(sets[at : at + 1]), None),
        )
        is_next = stray.value == (before.value if before else 0) + 1
        if after and not (before and before.value >= after.value):
            is_next = is_next or stray.value == after.value - 1 > (before.value if before else 0)
            fits = is_next and stray.value < after.value
        else:
            fits = is_next and (bool(before) or any_asks)
        # Steps are numbered from 1 as well.
        is_step = previous and previous not in fitting[-1:] and previous.value == stray.value - 1
        is_step = is_step or (
            stray.value == 1 and last_one > stray.place and not _ASKS.search(book.entries[stray.place].text)
        )
        if fits and not is_step:
            fitting.append(stray)
    return fitting
