"""Finds the chapters that an exam covers, from a list such as "3-5, 7"."""

import re
from collections.abc import Sequence
from itertools import groupby

from yat.errors import YatError
from yat.extract.roles import split_number
from yat.rules.drafting.chapters import Chapter, numbered
from yat.text.patterns import regex
from yat.text.tokens import content_terms

_RUN = regex(r"(\w{1,4}?)(?: ?(?:[-–—]|\.\.|to|through|thru) ?(?:chapter )?(\w{1,4}))?")


def chapters_named(text: str, chapters: Sequence[Chapter]) -> list[tuple[str, Chapter]]:
    """Each with its number: as the first source that has them all prints it, or else as /chapters lists it."""
    listed = re.sub(r"\b(?:chapters?|ch\b\.?) ?", "", " ".join(text.casefold().split()))
    runs = [_RUN.fullmatch(part.strip()) for part in re.split(r"[,;&+]|\band\b|(?<=\d) (?=\d)", listed) if part.strip()]
    if not runs or not all(runs):
        raise YatError(f"{text!r} is no list of chapters. Write it as 3-5, or as 1,2,7.")
    ends = [(run[1], run[2] or run[1]) for run in runs if run]
    by_source = [[(one.number, one) for one in some] for _, some in groupby(chapters, key=lambda one: one.source.stem)]
    for labelled in [*by_source, numbered(chapters)]:
        places = {label.casefold(): place for place, (label, _) in reversed(list(enumerate(labelled)))}
        if all(end in places for pair in ends for end in pair):
            spans = [sorted(places[end] for end in pair) for pair in ends]
            return [pair for n, pair in enumerate(labelled) if pair[0] and any(a <= n <= b for a, b in spans)]
    labels = [label for label, _ in numbered(chapters) if label]
    missing = next((end for pair in ends for end in pair if end not in map(str.casefold, labels)), text)
    known = f"They run from {labels[0]} to {labels[-1]}." if labels else "This subject has no chapters yet."
    raise YatError(f"There is no chapter {missing}. {known}")


def chapters_titled(text: str, chapters: Sequence[Chapter]) -> str:
    """The numbers of those whose whole title the text has, as a list for `chapters_named`."""
    said = f" {' '.join(content_terms(text))} "
    titles = ((label, " ".join(content_terms(split_number(one.title)[1]))) for label, one in numbered(chapters))
    return ",".join(label for label, title in titles if label and title and f" {title} " in said)
