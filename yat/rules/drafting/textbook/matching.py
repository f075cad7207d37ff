"""Finds the passage or the point that a text is about, by the rare words that they share."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from yat.rules.drafting.passages import Passage
from yat.text.tokens import content_terms

# How a task is worded, and not what it is about.
_OF_TASKS = frozenset(
    content_terms(
        """describe explain define discuss identify list compare contrast distinguish understand evaluate assess analyze
        analyse interpret state give name summarize summarise outline recognize recognise example following difference
        differ different between relationship important importance significance role major main various true false
        statement answer question think suppose called known term type way reason two three four similarity able"""
    )
)
_NEARLY_AS_GOOD = 0.85
_LEAST_GAIN = 0.2  # of a text's weight, for one more passage to be worth reading
_MOST_PASSAGES = 3


def subject_of(text: str) -> set[str]:
    """The stems of the words that say what it is about."""
    return {term for term in content_terms(text) if len(term) > 1 and not term[0].isdigit()} - _OF_TASKS


def signs_in(text: str) -> set[str]:
    """The commands of its formulas, which tell one kind of problem from another where the words do not."""
    return set(re.findall(r"\\(?!text|frac|times|cdot|ldots|math|left|right)[a-zA-Z]+", text))


class Matcher:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self._count, self._spread = len(passages), Counter(term for passage in passages for term in passage.terms)
        self._uses: dict[int, Counter[str]] = {}

    def weight(self, terms: Iterable[str]) -> float:
        """A word that the chapter never uses weighs as its rarest do."""
        return sum(math.log(1 + self._count / max(1, self._spread[term])) for term in sorted(terms))

    def share(self, wanted: set[str], held: Collection[str]) -> float:
        return self.weight(wanted.intersection(held)) / self.weight(wanted) if wanted and self._count else 0

    def likeness(self, one: set[str], other: set[str]) -> float:
        both = self.weight(one & other)
        return both and both / math.sqrt(self.weight(one) * self.weight(other))

    def reading_for(self, wanted: set[str], passages: Sequence[Passage]) -> tuple[list[Passage], float]:
        """The best passage and up to two that add to it, and the share of the wanted words that they hold."""
        ranked = sorted(((self._score(wanted, p), p) for p in passages if wanted & p.terms), key=lambda pair: -pair[0])
        chosen, held = list[Passage](), set[str]()
        for score, passage in ranked:
            adds = self.share(wanted, passage.terms - held) >= _LEAST_GAIN and score >= ranked[0][0] / 2
            if len(chosen) < _MOST_PASSAGES and (adds or score >= _NEARLY_AS_GOOD * ranked[0][0]):
                chosen.append(passage)
                held |= passage.terms
        return chosen, self.share(wanted, held)

    def _score(self, wanted: set[str], passage: Passage) -> float:
        """Words count for more if they stand in one sentence, come back, or are in the heading."""
        if id(passage) not in self._uses:
            self._uses[id(passage)] = Counter(t for _, block in passage.pieces for t in content_terms(block.text))
        again = {term for term in wanted if self._uses[id(passage)][term] > 1}
        together = max((share for share, _, _ in self._sentences(wanted, passage)), default=0)
        in_heading = self.share(wanted, content_terms(passage.section))
        return self.share(wanted, passage.terms) + 0.6 * together + 0.3 * self.share(wanted, again) + 0.3 * in_heading

    def sentence_for(self, wanted: set[str], passage: Passage) -> tuple[int, str]:
        """The passage's best sentence, and its page. The sentence is empty if none can be quoted."""
        _, page, sentence = max(self._sentences(wanted, passage), key=lambda one: one[0], default=(0, 0, ""))
        return page, sentence

    def _sentences(self, wanted: set[str], passage: Passage) -> Iterable[tuple[float, int, str]]:
        return ((self.share(wanted, terms), page, sentence) for page, sentence, terms in passage.sentences)
