"""Compares an answer with a term or a number by its bare letters, with case and accents folded away.

That can show an answer to be wrong. For it to be correct, `spelling` must also find it to be the key as written.
"""

import re

from yat.rules.forms.form import Ruling
from yat.rules.grading.negation import denials, opposed_by_prefix
from yat.rules.grading.numbers import plain
from yat.text.tokens import words

_ALTERNATIVES = frozenset(words("or oder"))
_OPENS_WITH_DENIAL = re.compile(r"(?:it'?s |it is |it )?(?:not|never|isn'?t)\b|non\b")


def letters(text: str) -> str:
    return " ".join(plain(text).split())


def is_same(answer: str, key: str) -> bool:
    """Whether they are equal, but for a full stop."""
    return key in (answer, answer.rstrip(".!"), answer + ".")


def unless_denied(ruling: Ruling, answer: str, key: str, repeated: str = "") -> Ruling:
    """Lowers the ruling on an answer that denies the key or offers another. Words in `repeated` are the question's."""
    if denials(answer) < denials(key) and ruling == "partial" and key.startswith(("non-", "non ", "not ")):
        return "wrong"
    if denials(answer) > denials(key) + denials(repeated):
        if key == "no" and answer.startswith("no,"):
            return "correct"
        if any(opposed_by_prefix(word, key) for word in words(answer)):  # "not mutable"
            return "unsure"
        if _OPENS_WITH_DENIAL.match(answer) and "," not in answer.replace(key, "").rstrip("0123456789,"):
            return "wrong"
        return "unsure" if ruling in ("correct", "unsure") else "wrong"
    offers_more = (set(words(answer)) - set(words(f"{key} {repeated}"))) & _ALTERNATIVES
    return "partial" if offers_more and ruling in ("correct", "unsure") else ruling
