"""What terms, numbers, code and statements share: the learner types a short answer, and it is held against keys."""

import re
from abc import abstractmethod
from collections.abc import Sequence

from yat.records.kinds import Question
from yat.rules.forms.form import Form, Hints
from yat.rules.grading.mark import CORRECT, UNSURE, Mark, best
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.rules.guard.context import GuardContext
from yat.rules.guard.key_masking import GAP, mask
from yat.text.patterns import regex
from yat.text.tokens import words

_HEDGE = regex(r"^[\w'’ ]{0,12}(?:not sure|n['’]?t know|idk|no idea)\W+(?:but|maybe|perhaps)\b", re.IGNORECASE)
_LONGEST_ANSWER = 2000  # characters; an essay is no short answer
_FULL_STOP = regex(r"(?<=[^\s.])\.$")  # unlike the dots of `cd ..`
_PASTE_WORDS = 8  # more than a key, and a shorter answer is too short to tell

# Each with its own form, since the keys of one question may differ: "12" and "a dozen eggs".
Keys = Sequence[tuple[str, type["ShortAnswer"]]]


class ShortAnswer(Form):
    """The static methods take a bare key, for the guard and the evals, which have no question."""

    def __init__(self, question: Question, keys: Keys) -> None:
        super().__init__(question)
        self._keys = keys

    @staticmethod
    @abstractmethod
    def fits(key: str) -> bool: ...

    @staticmethod
    @abstractmethod
    def compare(answer: str, key: str, prompt: str, vocabulary: Vocabulary) -> Mark:
        """Words of the `prompt` may be repeated freely, so that a full sentence is as good as the bare key."""

    @staticmethod
    @abstractmethod
    def reveals(reply: str, key: str, context: GuardContext) -> bool:
        """Does a model's reply give the key away?"""

    @classmethod
    def writes(cls, reply: str, target: str, context: GuardContext) -> bool:
        """Does it write a target? What the learner has produced is theirs, and may be said back to them."""
        said = context.said_by("learner")
        return cls.reveals(reply, target, context) and not any(cls.reveals(t, target, GuardContext()) for t in said)

    def say_answer(self) -> str:
        key = _FULL_STOP.sub("", self.answer())
        return f"The answer is: {key}" if key.endswith(".") else f"The answer is: {key}."

    def say_correct(self) -> str:
        return f"Correct: {_FULL_STOP.sub('', self.answer())}"

    def mark(self, text: str, vocabulary: Vocabulary) -> Mark:
        return best_mark(text, self._keys, self.question.prompt, vocabulary)

    def may_be_pasted(self, text: str) -> bool:
        return len(words(text)) >= max(_PASTE_WORDS, 2 * len(words(self.answer())))

    def hints(self) -> Hints:
        key, masked = self.answer(), mask(self.question.evidence, self.question.keys)
        principle = f"The source says: “{masked}”" if masked and masked not in self.question.prompt else ""
        is_recalled = GAP in masked or self.question.prompt.startswith("Which term")  # it may be a note's title
        if not is_recalled or not re.match(r"[^\W\d]", key):  # a problem to work, and nothing to recall
            return Hints("Say what is given and what is asked, and take the first step alone.", principle=principle)
        if len(key) > 2:
            shape = " ".join(part[0] + "·" * (len(part) - 1) for part in key.split())
            principle = f"{principle} It looks like this: {shape}".strip()
        return Hints(length_hint(key), principle=principle)


def best_mark(answer: str, keys: Keys, prompt: str, vocabulary: Vocabulary) -> Mark:
    answer = without_hedge(answer).strip()
    if any(answer == key.strip() for key, _ in keys):
        return CORRECT
    return best(_mark(answer, key.strip(), form, prompt, vocabulary) for key, form in keys if key.strip())


def _mark(answer: str, key: str, form: type[ShortAnswer], prompt: str, vocabulary: Vocabulary) -> Mark:
    if len(answer) > _LONGEST_ANSWER:
        return UNSURE
    return (
        Mark("partial", "Look at the capitals.")
        if _miscases(answer, key)
        else form.compare(answer, key, prompt, vocabulary)
    )


def _miscases(answer: str, key: str) -> bool:
    """Case is part of a string that a program prints in quotes."""
    given, wanted = answer.strip("'\"` "), key[1:-1]
    return key[0] == key[-1] == "'" and given != wanted and given.casefold() == wanted.casefold()


def without_hedge(answer: str) -> str:
    """Whoever says "not sure, but maybe X" has answered X."""
    return _HEDGE.sub("", answer)


def length_hint(key: str) -> str:
    count = len(key.split())
    return f"The answer is {'one word' if count == 1 else f'{count} words'}."
