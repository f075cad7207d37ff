"""Tells from an entailment model's scores and from shared words whether an explanation has each required idea."""

from collections.abc import Callable, Sequence
from math import exp, log1p

from yat.records.kinds import Idea
from yat.rules.grading.own_words import quotes_hold
from yat.text.dictionary import is_word
from yat.text.tokens import STOP_WORDS, content_terms, sentences, words

LogChances = Callable[[Sequence[tuple[str, str]]], list[tuple[float, float]]]  # of entailment and of contradiction

# Fitted by evals/benchmarks/explanations.py, on keys of a sentence or two in English. It knows nothing of any other.
WEIGHTS = (0.099, -0.075, 0.113, -0.122, 1.205, 1.889, 0.637, -1.045, 0.058)
SURELY_MISSING, SURELY_THERE = 0.10, 0.85
_LONGEST_IDEA, _LONGEST_ANSWER, _MOST_SENTENCES = 40, 120, 5  # words, words and sentences
_ENGLISH = 0.7  # of the words


def features(answer: str, idea: str, prompt: str, scores: Sequence[tuple[float, float]]) -> list[float]:
    """`scores` are for the answer as the premise, and then for the idea."""
    said, wanted, asked = (set(content_terms(text)) for text in (answer, idea, prompt))
    shares = [len(said & some) / max(1, len(some)) for some in (wanted, wanted - asked)]
    return [*scores[0], *scores[1], *shares, log1p(len(said)), log1p(len(wanted)), 1]


def chance(found: Sequence[float]) -> float:
    return 1 / (1 + exp(-sum(weight * value for weight, value in zip(WEIGHTS, found, strict=True))))


def can_judge(answer: str, ideas: Sequence[Idea]) -> bool:
    is_short = (
        all(2 < len(words(idea.says)) <= _LONGEST_IDEA for idea in ideas) and len(words(answer)) <= _LONGEST_ANSWER
    )
    return is_short and all(map(_is_english_prose, (answer, *(idea.says for idea in ideas))))


def ideas_met(answer: str, ideas: Sequence[Idea], prompt: str, log_chances: LogChances) -> list[str] | None:
    """The learner's words for each idea, or "" where it is surely missing. None if it is unsure of any."""
    parts = sentences(answer)
    candidates = list(dict.fromkeys([answer, *(parts if len(ideas) > 1 and len(parts) <= _MOST_SENTENCES else ())]))
    quotes: list[str] = []
    for idea in ideas:
        scores = log_chances([pair for text in candidates for pair in ((text, idea.says), (idea.says, text))])
        chances = {
            text: chance(features(text, idea.says, prompt, scores[2 * n : 2 * n + 2]))
            for n, text in enumerate(candidates)
        }
        having = [text for text in candidates if chances[text] > SURELY_THERE and text not in quotes]
        if not having and max(chances.values()) >= SURELY_MISSING:
            return None
        quotes.append(min(having, key=len, default=""))
    return quotes if not all(quotes) or quotes_hold(quotes, ideas, answer) else None


def _is_english_prose(text: str) -> bool:
    every = words(text)
    return "$" not in text and sum(word in STOP_WORDS or is_word(word) for word in every) >= _ENGLISH * len(every)
