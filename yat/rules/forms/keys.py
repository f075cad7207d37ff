"""Finds the form of a bare key, and grades or guards by it."""

from collections.abc import Sequence
from functools import lru_cache

from yat.rules.forms.code import Code
from yat.rules.forms.form import Ruling
from yat.rules.forms.number import Amount
from yat.rules.forms.short_answer import Keys, ShortAnswer, best_ruling
from yat.rules.forms.statement import Statement
from yat.rules.forms.term import Term
from yat.rules.grading.letters import letters
from yat.rules.guard.context import GuardContext

KEY_FORMS: tuple[type[ShortAnswer], ...] = (Code, Statement, Amount, Term)  # a key takes the first that fits


@lru_cache(maxsize=4096)  # a replay asks for the same few again and again
def form_of_key(key: str) -> type[ShortAnswer]:
    bare = letters(key)
    return next(form for form in KEY_FORMS if form.fits(bare))


def with_forms(keys: Sequence[str]) -> Keys:
    return [(key, form_of_key(key)) for key in keys]


def grade(answer: str, keys: Sequence[str], prompt: str = "") -> Ruling:
    return best_ruling(answer, with_forms(keys), prompt)


def reveals(reply: str, key: str, context: GuardContext) -> bool:
    return form_of_key(key).reveals(reply, key, context)
