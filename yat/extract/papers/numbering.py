"""Finds where each numbered question or answer starts, among the other numbers of a paper.

A paper numbers all its questions in one style. So the labels of each style are followed by themselves, and the caller
takes the style that accounts for the file.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from yat.extract.papers.lines import Line
from yat.extract.papers.wording import RUBRIC_TITLE, is_rubric, marks_for, sets_a_task, without_formulas
from yat.text.numerals import NUMBER_WORDS
from yat.text.patterns import regex

_NAME = (
    r"(?:(?:solution|answer)s? (?:to|for) )?(?:q(?:uestion|n|u)?|problem|exercise|task|aufgabe|exercice|ejercicio)"
    r"|solution|answer|ans"
)
_LABEL = regex(
    rf"(?<!\S)[*†★]?(?:(?P<name>(?i:{_NAME}))\.? ?(?:#|[Nn]o\. ?)?)?(?P<open>\()?"
    r"(?P<prefix>[A-D]|\d{1,2}\.(?=\d))?(?P<count>0 \d|\d{1,3}|(?(name)(?i:" + "|".join(NUMBER_WORDS) + r")|\b\B))\*?"
    r"(?:(?P<close>[.):]|-(?=[A-E]\b))(?:\)|(?=\s|$|\(|[A-Z][a-z]|[A-E]\b))"
    r"|(?=\s|$|\([a-h]\))|(?=[a-h][.)]\s))(?: [-–—](?= ))?"
)
SET_TITLE = regex(
    r"(?i:section|part|teil|partie) ([A-H]|[IVX]{1,4}|\d|(?i:one|two|three|four))\b(?![.,]?\d|\))(?! [a-z])"
)
_PART = regex(r"\s*(?:\(?[a-h][.)]|\. ?\d\s|\([ivx]+\))")
_OPENS = regex(r"\s*(?:$|[A-ZÀ-Þ(\[$“\"_]|[a-h][.)]\s)|\s\s")
_REFERS = regex(r"\b(?:in|of|to|from|for|see|and|on|with|as)\s$", re.IGNORECASE)
_LONGEST_GAP = 12  # a key may answer only some, and a sheet may pick its problems from a book
_PER_PREFIX = 1000


class Label(NamedTuple):
    line: int
    start: int
    end: int
    number: str  # as printed
    value: int  # its place in the count, in which B1 follows A9
    is_named: bool


class NumberedSet(NamedTuple):
    """Labels that count upwards, with the parts that repeat their question's number."""

    labels: list[Label]
    repeats: list[Label]


def numberings(lines: Sequence[Line]) -> Iterator[list[NumberedSet]]:
    """One for each style of label that the lines have."""
    opening, inside = defaultdict[str, list[Label]](list), defaultdict[str, list[Label]](list)
    for at, line in enumerate(lines):
        for style, label, opens_line in _labels_in(at, line):
            (opening if opens_line else inside)[style].append(label)
    for style in opening | inside:
        # Lines that were typed with no gap between them are one paragraph, even with the instructions before them.
        first = [
            one for one in inside[style] if (one.value == 1 or _is_spaced(lines, one)) and _may_follow(lines, one)
        ][:1]
        has_first = any(one.value == 1 for one in opening[style])
        is_early = first and not has_first and (not opening[style] or first[0] < opening[style][0])
        if sets := _sets(lines, (first if is_early else []) + opening[style]):
            ends = [*(later.labels[0] for later in sets[1:]), None]
            yield [_filled(lines, one, inside[style], end) for one, end in zip(sets, ends, strict=True)]


def _labels_in(at: int, line: Line) -> Iterator[tuple[str, Label, bool]]:
    text = without_formulas(line.text) if line.is_words else ""
    for found in _LABEL.finditer(text):
        name, prefix, close = found["name"], found["prefix"] or "", found["close"] or ""
        opens_line = found.start() <= len(text) - len(text.lstrip("- ")) or text[found.start() - 1] == "\n"
        is_bold = opens_line and line.block.look.lead.strip() == found[0].strip()
        is_part = bool(_PART.match(text, found.end()))
        is_set_off = close or is_bold or is_part or (opens_line and "." in prefix) or _OPENS.match(text, found.end())
        if (found["open"] and close != ")") or not is_set_off:
            continue
        if not (name or close or is_bold or text[found.end() :].strip()) and line.block.kind == "note":
            continue  # a page's number
        count = NUMBER_WORDS.get(found["count"].lower()) or int(found["count"].replace(" ", ""))
        rank = 0 if not prefix else int(prefix[:-1]) if prefix[0].isdigit() else ord(prefix) - ord("A")
        kind = "decimal" if prefix[:1].isdigit() else "lettered" * bool(prefix)
        style = (
            "row" if line.is_row else f"{name[0].lower()} {kind}" if name else f"{kind} {found['open'] or ''} {close}"
        )
        style = kind if kind and not name and not line.is_row else style
        label = Label(
            at,
            found.start(),
            found.end(),
            f"{prefix.removeprefix('0') if len(prefix) > 2 else prefix}{count}",
            rank * _PER_PREFIX + count,
            bool(name),
        )
        if opens_line or not line.is_row:
            # "1(a)" has no full stop or bracket of its own, and so goes with "2." and "2)" as well.
            closings = ("", ".", ")") if is_part and not style.strip() else ("",)
            yield from ((style + closing, label, opens_line) for closing in closings)


def _sets(lines: Sequence[Line], labels: list[Label]) -> list[NumberedSet]:
    runs, repeats = _rising_runs(lines, labels)
    while runs and _is_rubric(lines, runs[0], is_followed=len(runs) > 1):
        runs.pop(0)
    sets: list[list[Label]] = []
    for run, following in pairwise([*runs, list[Label]()]):
        if not sets or (run[0].value <= sets[-1][-1].value and _has_title(lines, sets[-1][-1], run[0])):
            sets += [run] * (not sets or not following or not _is_rubric(lines, run, is_followed=False))
            continue
        last = sets[-1][-1]
        resumes = next((at for at, one in enumerate(run) if one.value > last.value), len(run))
        is_unbroken = all(later.value == one.value + 1 for one, later in pairwise(run[: resumes + 1]))
        if following and following[0].value == last.value + 1:
            continue  # a list inside the last question
        if run[0].value == 1 and is_unbroken and len(run) > 1 and not _leads_to_list(lines, last, run[0]):
            sets.append(run)
        elif resumes < len(run) and _is_near(last, run[resumes]):
            sets[-1] += run[resumes:]
    return [NumberedSet(one, repeats) for one in sets]


def _rising_runs(lines: Sequence[Line], labels: list[Label]) -> tuple[list[list[Label]], list[Label]]:
    runs, repeats = list[list[Label]](), list[Label]()
    for label, following in pairwise([*labels, None]):
        assert label
        last = runs[-1][-1] if runs else None
        if not last:
            runs.append([label])
        elif label.value == last.value and _PART.match(lines[label.line].text, label.end):
            repeats.append(label)
        elif _is_deeper(lines, last, label) or (following and _is_out_of_turn(lines, last, label, following)):
            continue
        elif label.value <= last.value:
            runs.append([label])
        elif _is_near(last, label):
            runs[-1].append(label)
        elif len(runs[-1]) == 1 or len(runs) > 1:
            runs.append([label])
    first = runs[0][0] if len(runs) > 1 and len(runs[0]) == 1 else None
    is_stray = first and first.value != 1 and not (first.line and SET_TITLE.match(lines[first.line - 1].text))
    return runs[bool(is_stray) :], repeats


def _is_out_of_turn(lines: Sequence[Line], last: Label, label: Label, following: Label) -> bool:
    """As a sentence is that starts with a number."""
    is_ahead = label.value > last.value + 1 and last.value < following.value <= label.value
    return is_ahead and not _has_title(lines, label, following)


def _is_near(last: Label, label: Label) -> bool:
    return label.value - last.value <= _LONGEST_GAP or label.value % _PER_PREFIX == 1


def _is_deeper(lines: Sequence[Line], last: Label, label: Label) -> bool:
    """Any farther, and it is in another column."""
    line, than = lines[label.line], lines[last.line]
    is_set_in = line.place[0] == than.place[0] and 1.4 < line.block.look.indent - than.block.look.indent < 9
    is_at_its_part = label.value == last.value + 1 and line.text[label.end :].lstrip().startswith("(a)")
    return is_set_in and not is_at_its_part and not line.block.look.lead and not _has_title(lines, last, label)


def _is_rubric(lines: Sequence[Line], run: list[Label], *, is_followed: bool) -> bool:
    """The instructions on a cover, or a mark scheme's advice to the marker. `is_followed` by another count from 1."""
    if run[0].value != 1 or (is_followed and run[0].line and SET_TITLE.match(lines[run[0].line - 1].text)):
        return False
    texts = [lines[one.line].text[one.end :] for one in run]
    is_titled = any(RUBRIC_TITLE.fullmatch(line.text) for line in lines[max(0, run[0].line - 2) : run[0].line])
    instructs = sum(map(is_rubric, texts))
    has_questions = "?" in "".join(texts) or any(map(marks_for, texts))
    return 2 * instructs > len(texts) or (
        bool(is_titled or 3 * instructs >= len(texts)) and not has_questions and is_followed
    )


def _has_title(lines: Sequence[Line], last: Label, label: Label) -> bool:
    between = lines[max(last.line + 1, label.line - 8) : label.line]
    return any(line.block.kind == "heading" or SET_TITLE.match(line.text) for line in between) or (
        bool(between) and between[-1].is_title and not between[-1].text.endswith(":")
    )


def _leads_to_list(lines: Sequence[Line], last: Label, first: Label) -> bool:
    is_led = lines[first.line - 1].text.endswith(":")
    return (
        is_led
        or not sets_a_task(lines[first.line].text)
        or lines[last.line].block.look.lead != "" == lines[first.line].block.look.lead
    )


def _filled(lines: Sequence[Line], found: NumberedSet, inside: list[Label], end: Label | None) -> NumberedSet:
    """With the missing numbers that stand in the middle of a paragraph."""
    labels: list[Label] = []
    for label, following in pairwise([*found.labels, None]):
        assert label
        labels.append(label)
        limit = following or end
        for one in inside[bisect_right(inside, label) : bisect_left(inside, limit) if limit else None]:
            step = one.value - labels[-1].value
            is_next = 0 < step <= (_LONGEST_GAP if one.is_named or _is_spaced(lines, one) else 1)
            if is_next and (not following or one.value < following.value) and _may_follow(lines, one, labels[-1]):
                labels.append(one)
    return found._replace(labels=labels)


def _is_spaced(lines: Sequence[Line], label: Label) -> bool:
    """As the columns of a table in plain text are."""
    return lines[label.line].text[label.end : label.end + 2] == "  "


def _may_follow(lines: Sequence[Line], label: Label, last: Label | None = None) -> bool:
    """Whether what stands before it could end a question or an answer."""
    text = lines[label.line].text
    before, is_closed = text[max(0, label.start - 12) : label.start], text[label.end - 1] in ".):"
    if label.is_named and is_closed:
        return not _REFERS.search(before)
    is_after_a_word = last and last.line == label.line and label.start - last.end < 16
    if is_after_a_word and last and len(text[last.end : label.start].split()) == 1:  # "1. B 2. D"
        return True
    is_after_options = is_closed and re.search(r"\s\(?[dD][.)] [^?]*$", text[max(0, label.start - 120) : label.start])
    if not (is_closed or label.is_named or _is_spaced(lines, label) or _PART.match(text, label.end)):
        return before.rstrip().endswith(("?", "]"))
    is_ended = before.rstrip().endswith((".", "?", "]", ")", "_") if last else (".", "]"))
    return is_ended or _is_spaced(lines, label) or bool(is_after_options and text[label.end :].lstrip()[:1].isupper())
