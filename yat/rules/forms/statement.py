"""A key that is a whole sentence. Rules cannot see a paraphrase, so most answers are `unsure`."""

from yat.rules.forms.short_answer import ShortAnswer
from yat.rules.grading.mark import UNSURE, Mark
from yat.rules.grading.numbers import letters, plain
from yat.rules.grading.results import mark_results
from yat.rules.grading.statements import grade_statement
from yat.rules.grading.terms.lists import items_of
from yat.rules.grading.terms.marking import mark_term
from yat.rules.grading.terms.spelling import ARTICLES, match_statement
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.rules.guard.context import GuardContext
from yat.rules.guard.learner_claims import latest_statements
from yat.rules.guard.targets import states_idea
from yat.text.tokens import words

_TERM_WORDS = 4  # a key with more is a statement
_LONG_NAME = 7  # words of a key with no full stop that may still be a name
_UNSPACED_TERM = 12  # the same, in characters, for scripts without spaces


class Statement(ShortAnswer):
    name = "statement"

    @staticmethod
    def fits(key: str) -> bool:
        if items_of(key):
            return False
        parts = key.split()
        if len(parts) == 1:
            return len(words(key)) > _UNSPACED_TERM
        is_long = sum(part.casefold() not in ARTICLES | {"of"} for part in parts) > _TERM_WORDS
        return is_long or (len(parts) > 2 and key.endswith("."))

    @staticmethod
    def compare(answer: str, key: str, prompt: str, vocabulary: Vocabulary) -> Mark:
        said, wanted = letters(answer), letters(key)
        if (
            not key.endswith(".")
            and len(key.split()) <= _LONG_NAME
            and (named := mark_term(answer, key, prompt, vocabulary)) != UNSURE
        ):
            return named
        is_same = wanted in (said, said.rstrip(".!"), said + ".")
        ruling = "correct" if is_same else grade_statement(said, wanted, plain(prompt))
        if ruling == "unsure":
            return mark_results(answer, key, prompt, lambda *_: UNSURE)
        is_restated = ruling == "correct" and len(said.split()) > 1
        return Mark(match_statement(answer, key, prompt) if is_restated else ruling)

    def is_in_sentences(self) -> bool:
        return len(self.question.keys) == 1

    @staticmethod
    def reveals(reply: str, key: str, context: GuardContext) -> bool:
        told = context.said_by("tutor")
        return states_idea(reply, key, told) and not states_idea(latest_statements(context), key, told)

    @classmethod
    def writes(cls, reply: str, target: str, context: GuardContext) -> bool:
        told = context.said_by("tutor")
        return states_idea(reply, target, told) and not any(
            states_idea(text, target, told) for text in context.said_by("learner")
        )
