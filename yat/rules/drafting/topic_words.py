"""Picks the words that a text is about, and the best sentence to ask each with, for a text that defines no terms."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from yat.rules.drafting.definitions import is_term, term_id
from yat.text.tokens import STOP_WORDS, UNSPACED, singular, words

_NAME = re.compile(r"(?<=[a-zäöüß,] )[A-ZÄÖÜ][^\W\d]{2,}(?: [A-Z][^\W\d]{2,})*(?![\w'’-])")
_DETERMINED = r"\b(?:the|an?|his|her|its|their) ([^\W\d]{3,})"
_NOUN = re.compile(rf"{_DETERMINED}(?=[,.;]| (?:of|is|was|are|were|in)\b)")
_PARTICLE = re.compile("[的了是在和也们这那有为与及个一のはをに]")
_EMPTY_NOUNS = frozenset(
    map(
        singular, words("time kind sort lot bit end number part piece line fact place rest side top use day head stuff")
    )
)
# Speech, and writing that is like it, has many sentences that say nothing by themselves.
CHATTER = re.compile(
    r"\b(?:I|[Uu][mh]|[Oo]h|okay|OK|gonna|wanna|blah|yeah|hey|boom|oops|whoa|you know|sort of|kind of|right\?|, like"
    r"|you're like|here|going to|let's|we'll)\b"
)
_SAYS_WHAT = r"\b{word}s?,? (?:is|are|was|means?|which is|has|have)\b|\b(?:is|are|as|called) (?:an? |the )?{word}"
_RECURS = 0.2  # of the top word's weight; a word below it belongs to an aside
_BEST_WORDS = 22  # in a sentence


def topic_words(passages: Sequence[Sequence[str]], on_screen: str) -> list[str]:
    """The words that the passages come back to, the weightiest first, without those that are `on_screen`."""
    sentences = [sentence for passage in passages for sentence in passage]
    text = " ".join(sentences)
    forms = Counter(words(text))
    counts: Counter[str] = Counter()
    for form, count in forms.items():
        counts[singular(form)] += count
    spread = Counter(word for passage in passages for word in set(map(singular, words(" ".join(passage)))))
    has_plural = [word for word in re.findall(_DETERMINED, text) if forms[f"{word}s"]]
    shown = set(map(singular, words(on_screen)))
    spellings: dict[str, str] = {}
    weights: dict[str, float] = defaultdict(float)
    for word in dict.fromkeys([*(word for sentence in sentences for word in _nouns(sentence)), *has_plural]):
        parts = list(map(singular, words(word)))
        if is_term(word) and shown.isdisjoint(parts) and term_id(word) not in _EMPTY_NOUNS:
            # Two lists that name one person five times weigh less than a word that five passages come back to.
            weight = min(math.sqrt(counts[part]) * spread[part] for part in parts)
            weights[spellings.setdefault(term_id(word), word)] = weight
    ranked = sorted(weights, key=lambda word: -weights[word])
    recurring = [word for word in ranked if weights[word] > 1 and weights[word] >= _RECURS * weights[ranked[0]]]
    return [word for word in recurring or ranked if _stands_by_itself(word, text)]


def clue_score(sentence: str, word: str, others: Sequence[str]) -> float:
    """How well a sentence points to the word once that is blanked out."""
    parts = list(map(singular, words(sentence)))
    company = len({term_id(other) for other in others}.intersection(parts) - {term_id(word)})
    says_what = bool(re.search(_SAYS_WHAT.format(word=re.escape(word)), sentence, re.IGNORECASE))
    repeats = max(0, parts.count(term_id(word)) - 1)
    too_long = max(0, len(parts) - _BEST_WORDS) / 8
    return min(company, 2) + 2 * says_what - repeats - too_long - 2 * len(CHATTER.findall(sentence))


def _nouns(sentence: str) -> list[str]:
    """Its names and nouns, or outside English its longer words."""
    nouns, parts = _NOUN.findall(sentence), words(sentence)
    if len(STOP_WORDS.intersection(parts)) < 2:
        nouns = [word for word in parts if len(word) >= 6 or re.match(f"[{UNSPACED}]", word)]
    return [word for word in _NAME.findall(sentence) + nouns if not _PARTICLE.search(word)]


def _stands_by_itself(word: str, text: str) -> bool:
    """A pair of characters that always has the same neighbour is a piece of a longer word."""
    if not re.match(f"[{UNSPACED}]", word):
        return True
    around = re.findall(f"(?=(.){re.escape(word)}(.))", f" {text} ")
    return len(around) < 2 or all(len(set(side)) > 1 for side in zip(*around, strict=True))
