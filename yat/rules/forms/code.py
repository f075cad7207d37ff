"""A piece of code or a formula, such as `len(d) > 0`."""

import re

from yat.rules.forms.form import Ruling
from yat.rules.forms.short_answer import ShortAnswer
from yat.rules.forms.term import DESCRIPTION_WORDS
from yat.rules.grading.code import match_code
from yat.rules.grading.letters import letters
from yat.rules.grading.numbers import plain, quantity
from yat.rules.guard.context import GuardContext
from yat.rules.guard.targets import writes_code
from yat.text.tokens import words

_OPERATOR = re.compile(r"[=<>*\[\]{}^|]|(?<!\S)[-+/%]|\w\+\w|^\W+$| \.\.?(?: |$)")


class Code(ShortAnswer):
    name = "code"

    @staticmethod
    def fits(key: str) -> bool:
        is_sentence = re.search(r"[^\W\d]{2} \w+ \w+\.$", key)
        return bool(_OPERATOR.search(key)) and not quantity(plain(key)) and not is_sentence

    @staticmethod
    def compare(answer: str, key: str, prompt: str) -> Ruling:
        return match_code(answer, key) or _grade_other_code(letters(answer), letters(key))

    @staticmethod
    def reveals(reply: str, key: str, context: GuardContext) -> bool:
        return writes_code(reply, key, given=context.said_by("tutor"))

    @classmethod
    def writes(cls, reply: str, target: str, context: GuardContext) -> bool:
        return writes_code(reply, target, given=[text for _, text in context.history])


def _grade_other_code(answer: str, key: str) -> Ruling:
    """Other code may do the same thing, and only running it would tell."""
    other_operator = not words(key) and not words(answer)
    unrelated = words(key) and not Code.fits(answer) and not set(words(answer)) & set(words(key))
    return "wrong" if other_operator or (unrelated and len(words(answer)) < DESCRIPTION_WORDS) else "unsure"
