"""Tells from an entailment model's scores and from shared words whether an explanation has each required idea."""

from collections.abc import Callable, Sequence
from math import exp, log1p

from yat.records.kinds import Idea
from yat.rules.grading.own_words import quotes_hold
from yat.text.dictionary import is_word
from yat.text.tokens import STOP_WORDS, content_terms, sentences, words

LogChances = Callable[[Sequence[tuple[str, str]]], list[tuple[float, float]]]  # of entailment and of contradiction

# Fitted by evals/benchmarks/explanations.py, on keys of a sentence or two in English. It knows nothing of any other.
WEIGHTS = (0.098, -0.105, 0.105, -0.107, 1.414, 1.61, 0.57, -0.847, -0.499)
_SURELY_MISSING, _SURELY_THERE = 0.10, 0.80
_SURELY_FOLLOWS = 0.98  # shared words alone pass nothing
_LONGEST_IDEA, _LONGEST_ANSWER, _MOST_SENTENCES = 40, 120, 5  # words, words and sentences
_ENGLISH = 0.7  # of the words


def features(answer: str, idea: str, prompt: str, scores: Sequence[tuple[float, float]]) -> list[float]:
    """`scores` are for the answer as the premise, and then for the idea."""
    said, wanted, asked = (set(content_terms(text)) for text in (answer, idea, prompt))
    shares = [len(said & some) / max(1, len(some)) for some in (wanted, wanted - asked)]
    return [*scores[0], *scores[1], *shares, log1p(len(said)), log1p(len(wanted)), 1]


def has_idea(found: Sequence[float], weights: Sequence[float] = WEIGHTS) -> bool | None:
    """From its `features`. None if it is unsure."""
    chance = 1 / (1 + exp(-sum(weight * value for weight, value in zip(weights, found, strict=True))))
    if chance > _SURELY_THERE and exp(found[0]) > _SURELY_FOLLOWS:
        return True
    return False if chance < _SURELY_MISSING else None


def can_judge(answer: str, ideas: Sequence[Idea]) -> bool:
    keys = [idea.says for idea in ideas]
    is_short = all(2 < len(words(key)) <= _LONGEST_IDEA for key in keys) and len(words(answer)) <= _LONGEST_ANSWER
    return is_short and all(map(_is_english_prose, (answer, *keys)))


def ideas_met(answer: str, ideas: Sequence[Idea], prompt: str, log_chances: LogChances) -> list[str] | None:
    """The learner's words for each idea, or "" where it is surely missing. None if it is unsure of any."""
    parts = sentences(answer)
    candidates = list(dict.fromkeys([answer, *(parts if len(ideas) > 1 and len(parts) <= _MOST_SENTENCES else ())]))
    quotes: list[str] = []
    for idea in ideas:
        found = {
            text: has_idea(features(text, idea.says, prompt, log_chances([(text, idea.says), (idea.says, text)])))
            for text in candidates
        }
        having = [text for text in candidates if found[text] and text not in quotes]
        if not having and set(found.values()) != {False}:
            return None
        quotes.append(min(having, key=len, default=""))
    return quotes if not all(quotes) or quotes_hold(quotes, ideas, answer) else None


def _is_english_prose(text: str) -> bool:
    every = words(text)
    return "$" not in text and sum(word in STOP_WORDS or is_word(word) for word in every) >= _ENGLISH * len(every)
