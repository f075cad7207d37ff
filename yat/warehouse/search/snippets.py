"""Chooses the snippet of a page that best matches a query."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from yat.extract.document import Block, Page
from yat.text.formulas.readable import readable
from yat.text.tables import caption_in, rows_in
from yat.text.tokens import sentence_spans, shorten
from yat.warehouse.search.query import Query, Term
from yat.warehouse.search.tokens import fold

_SNIPPET_CHARS = 280
_LEAD_CHARS = 60  # shown before a match that lies deep in a listing or a table
_SHORT_CLUE = 4  # up to this length, a clue inside a word is chance: "art" in "start"
_BETWEEN_BLOCKS = "\0"
_SPACE = re.compile(r"\s")


class PageText(NamedTuple):
    """A page as a hit may show it: in plain text, and without its answers."""

    text: str  # its blocks, with _BETWEEN_BLOCKS between them
    blocks: Sequence[Sequence[int]]  # the section of each, and whether it is prose

    @classmethod
    def of(cls, page: Page) -> "PageText":
        blocks = page.without_answers().blocks
        text = _BETWEEN_BLOCKS.join(plain_text(block).replace(_BETWEEN_BLOCKS, " ") for block in blocks)
        return cls(text, [(block.section, block.is_text) for block in blocks])

    def block_texts(self) -> list[str]:
        return self.text.split(_BETWEEN_BLOCKS) if self.blocks else []


def clues_to(query: Query, weights: Sequence[float]) -> dict[str, float]:
    """The strings to look for, with their weights. Code as it was typed outweighs its pieces."""
    clues = {_clue(term): weight for term, weight in zip(query.terms, weights, strict=True) if not term.weak}
    return clues | {literal.text: 2 * sum(weights[term] for term in literal.terms) for literal in query.literals}


def _clue(term: Term) -> str:
    """What the forms of a term have in common as they are written, which is quicker to find than their stems."""
    if term.stem.endswith("i") and len(term.stem) > 3 and term.stem.isalpha():
        return term.text[: len(term.stem) - 1]  # copy, copies
    return term.stem if term.stem in term.text else term.text[: len(term.stem)]


def plain_text(block: Block) -> str:
    """As it is printed, with its formulas in Unicode."""
    if block.kind == "table":
        rows = (" · ".join(filter(None, row)) for row in rows_in(block.text))
        return readable(f"{caption_in(block.text)}\n{'; '.join(rows)}".strip())
    return block.text if block.kind == "code" else readable(block.text)


def best_snippet(page: PageText, clues: Mapping[str, float]) -> tuple[int, str]:
    """The section of the block with the greatest weight of clues, and its text from the best sentence on."""
    folding = str.lower if all(map(str.isascii, clues)) else fold  # much quicker, where it is enough
    folded = folding(page.text)
    clues = {clue: weight for clue, weight in clues.items() if clue in folded}
    weights = _weights(folded.split(_BETWEEN_BLOCKS), clues)
    # Prose makes the best snippet; the labels in a figure make the worst.
    weights = [weight if is_prose else weight / 2 for weight, (_, is_prose) in zip(weights, page.blocks, strict=True)]
    best = weights.index(max(weights))
    text = page.block_texts()[best]
    spans = sentence_spans(text) or [(0, 0)]
    weights = _weights([folding(text[start:end]) for start, end in spans], clues) if len(spans) > 1 else [0]
    start, end = spans[weights.index(max(weights))]
    if end - start > _SNIPPET_CHARS:
        lowered = text[start:end].lower()
        found = [place for clue in sorted(clues, key=lambda clue: -clues[clue]) if (place := _find(lowered, clue)) >= 0]
        if found and found[0] > _SNIPPET_CHARS - _LEAD_CHARS:
            lead = start + found[0] - _LEAD_CHARS
            space = _SPACE.search(text, lead, lead + _LEAD_CHARS)
            start = space.end() if space else lead
    return page.blocks[best][0], shorten(text[start : start + 2 * _SNIPPET_CHARS], _SNIPPET_CHARS)


def _weights(folded: list[str], clues: Mapping[str, float]) -> list[float]:
    """Of the clues that each text holds."""
    weights = [0.0] * len(folded)
    for clue, weight in clues.items():
        for place, text in enumerate(folded):
            if clue in text and (len(clue) > _SHORT_CLUE or _find(text, clue) >= 0):
                weights[place] += weight
    return weights


def _find(text: str, clue: str) -> int:
    place = text.find(clue)
    if len(clue) <= _SHORT_CLUE and clue.isascii() and clue.isalnum():
        while place > 0 and "a" <= text[place - 1] <= "z":
            place = text.find(clue, place + 1)
    return place
