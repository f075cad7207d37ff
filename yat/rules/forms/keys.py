"""Finds the form of a bare key, and grades or guards by it."""

from collections.abc import Sequence
from functools import lru_cache

from yat.rules.forms.chemical import Chemical
from yat.rules.forms.code import Code
from yat.rules.forms.formula import Formula
from yat.rules.forms.number import Amount
from yat.rules.forms.short_answer import Keys, ShortAnswer, best_mark
from yat.rules.forms.statement import Statement
from yat.rules.forms.term import Term
from yat.rules.grading.mark import Mark, Ruling
from yat.rules.grading.terms.vocabulary import NO_VOCABULARY, Vocabulary
from yat.rules.guard.alternatives import offer_of
from yat.rules.guard.choice_leaks import reveals_choice
from yat.rules.guard.context import GuardContext

# A key takes the first that fits.
KEY_FORMS: tuple[type[ShortAnswer], ...] = (Chemical, Amount, Formula, Code, Statement, Term)


@lru_cache(maxsize=4096)  # a replay asks for the same few again and again
def form_of_key(key: str) -> type[ShortAnswer]:
    return next(form for form in KEY_FORMS if form.fits(key.strip()))


def with_forms(keys: Sequence[str]) -> Keys:
    return [(key, form_of_key(key)) for key in keys]


def mark_answer(answer: str, keys: Sequence[str], prompt: str, vocabulary: Vocabulary) -> Mark:
    return best_mark(answer, with_forms(keys), prompt, vocabulary)


def grade(answer: str, keys: Sequence[str], prompt: str = "") -> Ruling:
    """With no book."""
    return mark_answer(answer, keys, prompt, NO_VOCABULARY).ruling


def reveals(reply: str, key: str, context: GuardContext) -> bool:
    form = form_of_key(key)
    if offer := offer_of(key, context):
        return reveals_choice(reply, offer, context, lambda rest, known: form.reveals(rest, key, known))
    return form.reveals(reply, key, context)
