"""Rejoins words that were broken at the end of a line, a column or a page. The book's own spelling decides how."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, repeat

from yat.extract.document import Block, Page
from yat.extract.pdf.lines import HYPHEN_BREAK

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(rf"(?<![^\W_])([^\W_]*){HYPHEN_BREAK}(?=([^\W_]*))")
_PUNCTUATION = ".,;:!?()[]\"'“”„‘’«»"
_FIRST_WORD = re.compile(r"(\S+)\s*")
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw", "sowie"})  # "pre- and post-war", "Ein- und Ausgabe"
# Parts of English compounds, for a text too short to show its own.
_USUAL_HEADS = frozenset({"self", "well", "ill", "half", "cross", "high", "low", "long", "short", "two", "three"})
_USUAL_TAILS = frozenset({"based", "oriented", "specific", "known", "defined", "level", "dimensional", "called"})
_FLOATS = 6  # blocks: the footnotes, figures and captions that may stand between the two halves of a word
_ENOUGH_BREAKS = 8  # to tell a book that never breaks a word


def rejoin_hyphens(pages: list[Page]) -> None:
    for page, following in zip(pages, [*pages[1:], None], strict=True):
        _pull_back_endings(page, following)
    blocks = [block for page in pages for block in page.blocks]
    broken = [block for block in blocks if HYPHEN_BREAK in block.text or HYPHEN_BREAK in block.look.lead]
    if broken:
        spelling = _Spelling(blocks, (pair for block in broken for pair in _BROKEN.findall(block.text)))
        for block in broken:
            block.text = _BROKEN.sub(spelling.rejoin, block.text)
            block.terms = tuple(_BROKEN.sub(spelling.rejoin, term) for term in block.terms)
            block.look = block.look._replace(lead=_BROKEN.sub(spelling.rejoin, block.look.lead))


def _pull_back_endings(page: Page, following: Page | None) -> None:
    """A word belongs to the block, and so to the page, on which it starts."""
    for place, block in enumerate(page.blocks):
        if not block.text.endswith(HYPHEN_BREAK):
            continue
        later = page.blocks[place + 1 :][:_FLOATS] + (following.blocks[:_FLOATS] if following else [])
        starts = (other for other in later if other.text[:1].islower() and other.kind in (block.kind, "prose", "note"))
        rest = min(starts, key=lambda other: other.kind != block.kind and not other.text.endswith("."), default=None)
        if rest and (ending := _FIRST_WORD.match(rest.text)):
            block.text += ending[1]
            rest.text = rest.text[ending.end() :]
    page.blocks = [block for block in page.blocks if block.text]


class _Spelling:
    def __init__(self, blocks: list[Block], breaks: Iterable[tuple[str, str]]) -> None:
        tokens = " ".join(block.text for block in blocks if block.kind != "code").lower().split()
        self._words = Counter(map(str.strip, tokens, repeat(_PUNCTUATION)))
        self._compounds: Counter[tuple[str, str]] = Counter()
        for token, count in [item for item in self._words.items() if "-" in item[0] and HYPHEN_BREAK not in item[0]]:
            for parts in (word.split("-") for word in _WORD.findall(token)):
                self._words.update(dict.fromkeys(parts, count))
                self._compounds.update(dict.fromkeys(pairwise(parts), count))
        self._heads = Counter(head for head, _ in self._compounds)
        self._tails = Counter(tail for _, tail in self._compounds)
        pairs = [(head.lower(), tail.lower()) for head, tail in breaks]
        closed = sum(self._words[head + tail] > 0 for head, tail in pairs)
        hyphenated = sum(pair in self._compounds for pair in pairs)
        self._breaks_words = hyphenated < _ENOUGH_BREAKS or closed > hyphenated / 4

    def rejoin(self, match: re.Match[str]) -> str:
        return match[1] + self._joint(match[1], match[2])

    def _joint(self, before: str, after: str) -> str:
        head, tail = before.lower(), after.lower()
        if not head[-1:].isalpha() or not tail[:1].isalpha():
            return "-"
        closed, hyphenated = self._words[head + tail], self._compounds[head, tail]
        if closed or hyphenated:
            return "-" if hyphenated > closed else ""
        if tail in _CONJUNCTIONS:
            return "- "
        if after[0].isupper() != before.isupper() or len(head) == 1 or not self._breaks_words:
            return "-"
        are_words = min(len(head), len(tail)) > 2 and self._words[head] and self._words[tail]
        is_productive = are_words and max(self._heads[head], self._tails[tail]) > 1
        is_usual = (head in _USUAL_HEADS and len(tail) > 4) or (tail in _USUAL_TAILS and len(head) > 3)
        return "-" if is_productive or is_usual else ""
