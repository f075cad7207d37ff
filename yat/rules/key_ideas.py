"""Picks the one or two sentences that an explanation of a section should hold, by counting words."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from yat.home.point_map import WrittenIdea
from yat.reading.tokens import STOP_WORDS, content_terms, stems, words
from yat.rules.definitions import is_term
from yat.rules.passages import Passage
from yat.rules.questions import APPARATUS, whole_sentences

_ENOUGH_PROSE = 300  # characters, besides the definitions that are already asked as facts
_TERMS = range(6, 24)  # in a sentence that says one thing
_RUNNER_UP = 0.8  # of the best score, for a second idea
_EXPLAINS = re.compile(
    r"\b(?:because|so that|means|allows?|lets|in order to|whenever|always|never|must|unlike|instead of|depends?"
    r"|difference|advantage|purpose|reason|useful|used to|causes?|therefore)\b"
)
# A sentence on the book itself, or on one listing in it, teaches nothing that holds in general.
_IN_PASSING = re.compile(
    r"\b(?:I|[Mm]y|[Ll]et['’]s|[Ww]e (?:will|have|saw|see|could|now)|[Yy]ou will|[Hh]ere|example|[Tt]his|[Tt]hese|our"
    r"|above|below|following|previous|earlier|later|next|now|book|again|so far|author|once|turns? out)\b"
    r"|\d{2}|>>>|\w\.py\b"
    r"|^(?:So|But|And|Then|Also|However|Instead|Otherwise|Finally|First|Similarly|Second|Third|Another|Or)\b"
)
_NOUN = re.compile(
    r"\b(?:an?|the|of|each|every|any|its|their|your) ((?:[^\W\d]{3,}[ -])??[^\W\d]{3,})"
    rf"(?=[,.;]| (?:{'|'.join(sorted(STOP_WORDS))})\b)",
    re.IGNORECASE,
)


def key_ideas(
    title: str, section: Sequence[Passage], chapter: Sequence[Passage], asked: Sequence[str]
) -> tuple[int, tuple[WrittenIdea, ...]] | None:
    """Their page too. They come from one passage, so that a single screen of reading prepares the gate."""
    prose = [(passage, *piece) for passage in section for piece in passage.pieces if piece.block.kind == "prose"]
    if sum(len(block.text) for _, _, block in prose) - sum(map(len, asked)) < _ENOUGH_PROSE:
        return None
    weights = _weights(title, [block.text for _, _, block in prose], chapter)
    scored = [
        (_score(sentence, weights) / (1 + 0.15 * section.index(passage)), place, order, sentence)
        for place, (passage, _, block) in enumerate(prose)
        for order, (context, sentence) in enumerate(whole_sentences(block.text))
        if context == sentence and _stands_alone(sentence) and not any(sentence in other for other in asked)
        if _EXPLAINS.search(sentence) or set(content_terms(title)) & set(content_terms(sentence))
    ]
    if not scored:
        return None
    best = max(scored)
    others = [
        item
        for item in scored
        if prose[item[1]][0] is prose[best[1]][0] and item[0] >= _RUNNER_UP * best[0] and item[3] != best[3]
    ]
    chosen = sorted([best, *sorted(others)[-1:]], key=lambda item: item[1:3])
    ideas: list[WrittenIdea] = []
    for *_, sentence in chosen:
        if about := _about(sentence, weights, " ".join(idea.about for idea in ideas)):
            ideas.append(WrittenIdea(about=about, says=sentence))
    first = next((place for _, place, _, sentence in chosen if ideas and sentence == ideas[0].says), None)
    return None if first is None else (prose[first][1].number, tuple(ideas))


def _weights(title: str, texts: list[str], chapter: Sequence[Passage]) -> dict[str, float]:
    """A word counts for more the more this section uses it and the rest of the chapter does not."""
    here = Counter(term for text in texts for term in content_terms(text))
    everywhere = Counter(term for passage in chapter for term in passage.terms)
    in_title = set(content_terms(title))
    return {
        term: math.log1p(count) * math.log1p(len(chapter) / everywhere.get(term, 1)) * (3 if term in in_title else 1)
        for term, count in here.items()
    }


def _stands_alone(sentence: str) -> bool:
    is_statement = sentence.endswith((".", "。")) and not sentence[0].islower() and sentence[0].isalpha()
    is_general = not APPARATUS.search(sentence) and not _IN_PASSING.search(sentence)
    return is_statement and is_general and len(content_terms(sentence)) in _TERMS


def _score(sentence: str, weights: dict[str, float]) -> float:
    terms = sorted(set(content_terms(sentence)))
    return (
        sum(weights.get(term, 0) for term in terms)
        / math.pow(len(terms), 0.7)
        * (1.3 if _EXPLAINS.search(sentence) else 1)
    )


def _about(sentence: str, weights: dict[str, float], listed: str) -> str:
    """Names the sentence's weightiest noun, and leaves open what it says of it."""
    nouns = [noun for noun in _NOUN.findall(sentence) if is_term(noun) and not noun.endswith("ed")]
    others = [word for word in words(sentence) if len(word) > 3 and is_term(word)]

    def weight(phrase: str) -> tuple[bool, float]:
        return phrase in nouns, sum(weights.get(term, 0) for term in stems(words(phrase)))

    unlisted = [phrase for phrase in nouns + others if not set(content_terms(phrase)) <= set(content_terms(listed))]
    return f"what it says about “{max(unlisted, key=weight)}”" if unlisted else ""
