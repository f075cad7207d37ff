"""A chemical formula or equation, such as "Ca(OH)2"."""

from yat.rules.forms.short_answer import ShortAnswer
from yat.rules.forms.term import Term
from yat.rules.grading.chemistry import is_chemical, mark_chemical
from yat.rules.grading.mark import UNSURE, Mark
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.rules.guard.context import GuardContext
from yat.text.formulas.readable import readable


class Chemical(ShortAnswer):
    name = "chemical"

    @staticmethod
    def fits(key: str) -> bool:
        return is_chemical(key)

    @staticmethod
    def compare(answer: str, key: str, prompt: str, vocabulary: Vocabulary) -> Mark:
        found = mark_chemical(answer, key, prompt)
        return Term.compare(answer, key, prompt, vocabulary) if found == UNSURE else found

    @staticmethod
    def reveals(reply: str, key: str, context: GuardContext) -> bool:
        def is_in(text: str) -> bool:
            words = (word.strip(".,;:?!*`") for word in readable(text).split())
            return any(is_chemical(word) and mark_chemical(word, key, "").ruling == "correct" for word in words)

        return Term.reveals(reply, key, context) or (
            is_in(reply) and not any(is_in(text) for _, text in context.history)
        )
