"""A piece of code or a formula, such as `len(d) > 0`."""

import re

from yat.rules.forms.short_answer import ShortAnswer
from yat.rules.grading.code import match_code
from yat.rules.grading.mark import Mark
from yat.rules.grading.numbers import letters
from yat.rules.grading.terms.lists import items_of
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.rules.guard.context import GuardContext
from yat.rules.guard.learner_claims import latest_statements
from yat.rules.guard.targets import writes_code
from yat.text.formulas.readable import readable
from yat.text.formulas.spans import FORMULA
from yat.text.patterns import regex
from yat.text.tokens import words

_OPERATOR = regex(r"[=<>*\[\]{}^|]|(?<!\S)[-+/%]|\w\+\w|^\W+$| \.\.?(?: |$)")


class Code(ShortAnswer):
    name = "code"

    @staticmethod
    def fits(key: str) -> bool:
        is_sentence = re.search(r"[^\W\d]{2} \w+ \w+\.$", key)
        return (
            bool(
                _OPERATOR.search(
                    letters(FORMULA.sub("x", key) if len(key.split("$")[0].split()) > 2 else readable(key))
                )
            )
            and not is_sentence
            and not items_of(key)
        )

    @staticmethod
    def compare(answer: str, key: str, prompt: str, vocabulary: Vocabulary) -> Mark:
        """Other code may do the same thing, and only running it would tell."""
        is_other_operator = not words(key) and not words(answer)
        return Mark(match_code(answer, key) or ("wrong" if is_other_operator else "unsure"))

    @staticmethod
    def reveals(reply: str, key: str, context: GuardContext) -> bool:
        return writes_code(reply, key, given=[*context.said_by("tutor"), latest_statements(context)])

    @classmethod
    def writes(cls, reply: str, target: str, context: GuardContext) -> bool:
        return writes_code(reply, target, given=[text for _, text in context.history])
