"""A key that is a whole sentence. Rules cannot see a paraphrase, so most answers are `unsure`."""

from yat.rules.forms.form import Ruling
from yat.rules.forms.short_answer import ShortAnswer
from yat.rules.grading.letters import is_same, letters
from yat.rules.grading.numbers import plain
from yat.rules.grading.spelling import ARTICLES, match_statement
from yat.rules.grading.statements import grade_statement
from yat.rules.guard.context import GuardContext
from yat.rules.guard.targets import states_idea
from yat.text.tokens import words

_TERM_WORDS = 4  # a key with more is a statement
_UNSPACED_TERM = 12  # the same, in characters, for scripts without spaces


class Statement(ShortAnswer):
    name = "statement"

    @staticmethod
    def fits(key: str) -> bool:
        parts = key.split()
        if len(parts) == 1:
            return len(words(key)) > _UNSPACED_TERM
        is_long = sum(part.casefold() not in ARTICLES | {"of"} for part in parts) > _TERM_WORDS
        return is_long or (len(parts) > 2 and key.endswith("."))

    @staticmethod
    def compare(answer: str, key: str, prompt: str) -> Ruling:
        said, wanted = letters(answer), letters(key)
        ruling = "correct" if is_same(said, wanted) else grade_statement(said, wanted, plain(prompt))
        return match_statement(answer, key, prompt) if ruling == "correct" else ruling

    @staticmethod
    def reveals(reply: str, key: str, context: GuardContext) -> bool:
        return states_idea(reply, key, given=context.said_by("tutor"))

    @classmethod
    def writes(cls, reply: str, target: str, context: GuardContext) -> bool:
        return cls.reveals(reply, target, context) and not any(
            cls.reveals(text, target, context) for text in context.said_by("learner")
        )
