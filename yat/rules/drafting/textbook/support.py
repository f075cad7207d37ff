"""Tells whether a sentence of the book states the key of one of its multiple-choice exercises.

Such an exercise cites the passage that is most like it, and that need not hold its answer.
"""

import re

from yat.records.kinds import Question
from yat.rules.drafting.textbook.matching import subject_of
from yat.text.patterns import regex
from yat.text.tokens import content_terms

# The key of these is the option that the book does not state, or one that has no words of its own.
_ASKS_FOR_THE_ODD_ONE = regex(r"\b(?:not|false|untrue|incorrect|except|least likely)\b|n['’]t\b", re.IGNORECASE)
_OF_OTHER_OPTIONS = regex(r"\bof (?:the above|these)\b|^(?:both )?[a-e] and [a-e]\b", re.IGNORECASE)
_THE_GAP = regex(r"_+|\bwhich (?!of\b)\w+", re.IGNORECASE)  # the key stands in place of "which country"
_NAMES_NO_SUBJECT = regex(r"(?:It|Its|They|Their|He|His|She|Her)\b")
_OF_THE_KEY = 1 / 2  # the share of its own words that the sentence must exceed
_OF_THE_QUESTION, _WITH_A_LONG_KEY = 2 / 5, 1 / 3  # the share that it must reach
_LONG_KEY = 3  # of its words, which a sentence on another matter seldom has


def states_key(sentence: str, question: Question) -> bool:
    """It must hold most of the key, in words that tell it from each other option, and be about what is asked."""
    key = question.keys[0]
    if _ASKS_FOR_THE_ODD_ONE.search(question.prompt) or _OF_OTHER_OPTIONS.search(key):
        return False
    held, said = set(content_terms(sentence)), set(content_terms(key))
    asked = subject_of(_THE_GAP.sub(" ", question.prompt))
    own = said - asked or said
    rivals = (set(content_terms(option)) for option in question.options if option != key)
    return (
        not _NAMES_NO_SUBJECT.match(sentence)
        and _share(own, held) > _OF_THE_KEY
        and _share(asked, held) >= (_WITH_A_LONG_KEY if len(own & held) >= _LONG_KEY else _OF_THE_QUESTION)
        and all(held & (said - rival) or (said < rival and not rival <= held) for rival in rivals)
    )


def _share(wanted: set[str], held: set[str]) -> float:
    return len(wanted & held) / len(wanted) if wanted else 0
