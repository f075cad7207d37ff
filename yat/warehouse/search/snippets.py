"""Chooses the snippet of a page that best matches a query."""

import re
from collections.abc import Mapping, Sequence

from yat.extract.document import Block
from yat.text.formulas.readable import readable
from yat.text.tables import caption_in, rows_in
from yat.text.tokens import sentence_spans, shorten
from yat.warehouse.search.query import Query, Term
from yat.warehouse.search.tokens import fold

_SNIPPET_CHARS = 280
_LEAD_CHARS = 60  # shown before a match that lies deep in a listing or a table
_SHORT_CLUE = 4  # up to this length, a clue inside a word is chance: "art" in "start"
_SPACE = re.compile(r"\s")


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


def best_snippet(blocks: Sequence[Block], clues: Mapping[str, float]) -> tuple[Block, str]:
    """The block with the greatest weight of clues, and its text from the best sentence on."""
    folding = str.lower if all(map(str.isascii, clues)) else fold  # much quicker, where it is enough

    def weight(text: str) -> float:
        folded = folding(text)
        return sum([clues[clue] for clue in clues if clue in folded and _find(folded, clue) >= 0])

    # Prose makes the best snippet; the labels in a figure make the worst.
    block = max(blocks, key=lambda block: weight(plain_text(block)) * (1 if block.is_text else 0.5))
    text = plain_text(block)
    start, end = max(sentence_spans(text), key=lambda span: weight(text[span[0] : span[1]]), default=(0, 0))
    if end - start > _SNIPPET_CHARS:
        lowered = text[start:end].lower()
        found = [place for clue in sorted(clues, key=lambda clue: -clues[clue]) if (place := _find(lowered, clue)) >= 0]
        if found and found[0] > _SNIPPET_CHARS - _LEAD_CHARS:
            lead = start + found[0] - _LEAD_CHARS
            space = _SPACE.search(text, lead, lead + _LEAD_CHARS)
            start = space.end() if space else lead
    return block, shorten(text[start : start + 2 * _SNIPPET_CHARS], _SNIPPET_CHARS)


def _find(text: str, clue: str) -> int:
    place = text.find(clue)
    if len(clue) <= _SHORT_CLUE and clue.isascii() and clue.isalnum():
        while place > 0 and "a" <= text[place - 1] <= "z":
            place = text.find(clue, place + 1)
    return place
