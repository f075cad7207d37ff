"""A word or a name to recall, such as "ribosome". It is the form of any key that no other form fits."""

from yat.rules.forms.short_answer import ShortAnswer
from yat.rules.grading.mark import Mark
from yat.rules.grading.terms.lists import items_of, mark_list
from yat.rules.grading.terms.marking import mark_term
from yat.rules.grading.terms.variants import respelt
from yat.rules.grading.terms.vocabulary import NO_VOCABULARY, Vocabulary
from yat.rules.guard.context import GuardContext
from yat.rules.guard.key_masking import has_key
from yat.rules.guard.term_leaks import reveals_term
from yat.text.formulas.readable import readable


class Term(ShortAnswer):
    name = "term"

    @staticmethod
    def fits(key: str) -> bool:
        return True

    @staticmethod
    def compare(answer: str, key: str, prompt: str, vocabulary: Vocabulary) -> Mark:
        answer, key = readable(answer), readable(key)
        found = mark_term(answer, key, prompt, vocabulary)
        if found.ruling == "correct" or not items_of(key):
            return found
        return mark_list(answer, key, prompt, lambda one, other: mark_term(one, other, prompt, vocabulary))

    @staticmethod
    def reveals(reply: str, key: str, context: GuardContext) -> bool:
        names = [name for name in context.vocabulary.names_of(key) if len(name) > 2]
        unused = [name for name in names if not any(has_key(text, [name]) for text in context.said_by("tutor"))]
        is_in_a_name = "_" in reply and "_" not in key and reveals_term(reply.replace("_", " "), key, context)
        return is_in_a_name or any(
            reveals_term(text, name, context)
            for name in (readable(key), *unused)
            for text in {reply, respelt(reply, name, NO_VOCABULARY, is_subject_term=False, is_exact=False).text}
        )
