"""Gives each answer a line and a label of its own, in a key that was typed on one line or with bare numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from yat.extract.papers.lines import Line
from yat.extract.papers.wording import sets_a_task, without_formulas
from yat.text.patterns import regex

_RUN_IN_TITLE = regex(r"(?i)(?<!\S)(?:answers|solutions|answer key|key)(?: ?[:.–—-])? +(?=\(?Q?1[.):]? )")
_OPENS_WITH_NUMBER = regex(r"\(?Q?(\d{1,3})([.):]?)\s+(?=\S)")
_LONGEST_BARE = 8  # words; between numbers with no full stop, more would be a sentence


def with_key_apart(lines: Sequence[Line]) -> Sequence[Line]:
    """A paper may end in "Answers: 1. 8 2. 120"."""
    found = [(at, title) for at, line in enumerate(lines) if (title := _title_in(line))]
    if len(found) != 1:  # with several, each is for the parts of one question
        return lines
    [(at, title)], text = found, lines[found[0][0]].text
    if any(sets_a_task(line.text) for line in lines[at + 1 :]):
        return lines
    texts = (text[: title.start()].strip(), "Answers", text[title.end() :])
    return [*lines[:at], *(replace(lines[at], text=one) for one in texts if one), *lines[at + 1 :]]


def _title_in(line: Line) -> re.Match[str] | None:
    found = _RUN_IN_TITLE.search(line.text) if line.is_words else None
    return found if found and found[0][0].isupper() and not sets_a_task(line.text[found.end() :]) else None


def one_to_a_line(lines: Sequence[Line]) -> Sequence[Line]:
    """Of a key. It is left as it is unless there is only one way to read its numbers."""
    opened = {at: found for at, line in enumerate(lines) if (found := _OPENS_WITH_NUMBER.match(line.text))}
    if any(line.is_row for line in lines) or not opened or (len(opened) > 1 and any(m[2] for m in opened.values())):
        return lines
    firsts = [int(found[1]) for found in opened.values()]
    if firsts[0] != 1 or any(later <= one for one, later in pairwise(firsts)):
        return lines
    spread, following = list[Line](), dict(zip(opened, firsts[1:], strict=False))
    is_one_each = len(firsts) > 1 and firsts[-1] == len(firsts)
    for at, line in enumerate(lines):
        if at not in opened:
            spread.append(line)
            continue
        first = opened[at]
        answers = [line.text[first.end() :]] if is_one_each else _counted_on(line.text, first)
        if not answers or following.get(at, 0) not in (0, int(first[1]) + len(answers)):
            return lines
        spread += [replace(line, text=f"{number}. {text}") for number, text in enumerate(answers, int(first[1]))]
    return spread if len(spread) > len(lines) or len(opened) > 1 else lines


def _counted_on(text: str, first: re.Match[str]) -> list[str]:
    """What stands between the first number and each next one. Nothing if a number could be taken in two places."""
    masked, start, answers = without_formulas(text), first.end(), list[str]()
    labels = list(re.finditer(rf"(?<!\S)\(?Q?(\d{{1,3}}){re.escape(first[2])}(?=\s+\S)", masked))
    passed = set[int]()
    for label in (label for label in labels if label.start() >= first.end()):
        number, own = int(label[1]), int(first[1]) + len(answers)
        if not text[
            start : label.start()
        ].strip():  # the answer itself, unless the last one ended in its label's number
            passed |= (
                {number}
                if number == own and answers and masked[label.end() :].split()[0] != f"{own + 1}{first[2]}"
                else set()
            )
        elif number == own + 1:
            answers.append(text[start : label.start()].strip(" ,;\n"))
            start = label.end()
        elif number == own and answers:
            passed.add(number)
    answers.append(text[start:].strip())
    is_prose = not first[2] and any(len(answer.split()) > _LONGEST_BARE for answer in answers)
    return [] if passed or is_prose else answers
