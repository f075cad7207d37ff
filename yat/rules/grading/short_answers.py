"""Grades a short answer against its keys, where rules can be sure.

`partial` means near enough to deserve a second try. `unsure` means that a model or the learner must judge.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal

from yat.rules.grading.code import match_code
from yat.rules.grading.negation import denials, opposed_by_prefix
from yat.rules.grading.numbers import Number, numbers_in, plain, quantity
from yat.rules.grading.spelling import ARTICLES, match_amount, match_statement, match_term
from yat.rules.grading.statements import grade_statement
from yat.text.tokens import STOP_WORDS, singular, stems, words

Ruling = Literal["correct", "partial", "wrong", "unsure"]

_BEST_FIRST: tuple[Ruling, ...] = ("correct", "partial", "unsure", "wrong")
_FILLER = STOP_WORDS | frozenset(
    words("s d m think guess believe say maybe probably perhaps must called term word answer ist es ah oh um")
)
_ALTERNATIVES = frozenset(words("or oder"))
_HEDGE = re.compile(r"^[\w'’ ]{0,12}(?:not sure|n['’]?t know|idk|no idea)\W+(?:but|maybe|perhaps)\b", re.IGNORECASE)
_OPENS_WITH_DENIAL = re.compile(r"(?:it'?s |it is |it )?(?:not|never|isn'?t)\b|non\b")
_BOUND = re.compile(r"\b(?:(?:more|less|greater|fewer) than|at (?:least|most)|over|under|above|below) \W?\d|[<>≤≥≠]")
# A power, a mixed number, a decimal comma, or a sum left undone.
_OTHER_NOTATION = re.compile(r"\d(?:e-?\d|\^| \d+/\d|,\d\d?(?!\d)| ?[+*×] ?\d)")
_OPERATOR = re.compile(r"[=<>*\[\]{}^|]|(?<!\S)[-+/%]|\w\+\w|^\W+$")
_NAMING = frozenset(words("is are was were be s called named as ist sind"))
_WAVERING = frozenset(words("and but wrong false incorrect opposite unlike instead rather"))
_TERM_WORDS = 4  # a key with more is a statement
_UNSPACED_TERM = 12  # the same, in characters, for scripts without spaces
_DESCRIPTION_WORDS = 5  # from so many words of its own, an answer may describe the term without naming it
_LONGEST_ANSWER = 2000  # characters; an essay is no short answer


def grade(answer: str, keys: Sequence[str], prompt: str = "") -> Ruling:
    """Words of the `prompt` may be repeated freely, so that a full sentence is as good as the bare term."""
    rulings = [_ruling(without_hedge(answer).strip(), key.strip(), prompt) for key in keys if key.strip()]
    return min(rulings, key=_BEST_FIRST.index, default="unsure")


def option_named(text: str, options: Sequence[str]) -> str | None:
    """The one option that the text is, to the letter or else as `grade` sees it."""
    named = [option for option in options if option.strip() == text.strip()]
    named = named or [option for option in options if grade(text, [option]) == "correct"]
    return named[0] if len(named) == 1 else None


def _ruling(answer: str, key: str, prompt: str) -> Ruling:
    """The bare letters can show that an answer is wrong. To be correct, it must also be the key as written."""
    if answer == key:
        return "correct"
    if len(answer) > _LONGEST_ANSWER:
        return "unsure"
    if _miscases(answer, key):
        return "partial"
    said, wanted = (" ".join(plain(text).split()) for text in (answer, key))
    if is_code(wanted):
        return match_code(answer, key) or _grade_other_code(said, wanted)
    if (ruling := _grade_letters(said, wanted, plain(prompt))) != "correct":
        is_term = not is_statement(wanted) and not quantity(wanted)
        return "correct" if is_term and match_term(answer, key, prompt, alone=True) == "correct" else ruling
    if is_statement(wanted):
        return match_statement(answer, key, prompt)
    if amount := quantity(wanted):
        return match_amount(answer, key, amount[1], prompt)
    return match_term(answer, key, prompt)


def _miscases(answer: str, key: str) -> bool:
    """Case is part of a string that a program prints in quotes."""
    given, wanted = answer.strip("'\"` "), key[1:-1]
    return key[0] == key[-1] == "'" and given != wanted and given.casefold() == wanted.casefold()


def without_hedge(answer: str) -> str:
    """Whoever says "not sure, but maybe X" has answered X."""
    return _HEDGE.sub("", answer)


def is_statement(key: str) -> bool:
    """Is the key a sentence, as against a term, a number or a piece of code?"""
    parts = key.split()
    if len(parts) == 1:
        return len(words(key)) > _UNSPACED_TERM
    is_long = sum(part.casefold() not in ARTICLES | {"of"} for part in parts) > _TERM_WORDS
    return is_long or (len(parts) > 2 and key.endswith("."))


def is_code(key: str) -> bool:
    return bool(_OPERATOR.search(key)) and not quantity(plain(key)) and not re.search(r"[^\W\d]{2} \w+ \w+\.$", key)


def _grade_letters(answer: str, key: str, prompt: str) -> Ruling:
    """All three texts are `plain`."""
    if key in (answer, answer.rstrip(".!"), answer + "."):
        return "correct"
    if is_statement(key):
        return grade_statement(answer, key, prompt)
    amount = quantity(key)
    ruling = _grade_number(answer, *amount, prompt) if amount else _grade_term(answer, key, prompt)
    # A sentence that repeats the question also repeats its "not" and its "or".
    echoed = prompt if not amount and len(words(answer)) > len(words(key)) + 4 else ""
    if denials(answer) < denials(key) and ruling == "partial" and key.startswith(("non-", "non ", "not ")):
        return "wrong"
    if denials(answer) > denials(key) + denials(echoed):
        if key == "no" and answer.startswith("no,"):
            return "correct"
        if any(opposed_by_prefix(word, key) for word in words(answer)):  # "not mutable"
            return "unsure"
        if _OPENS_WITH_DENIAL.match(answer) and "," not in answer.replace(key, "").rstrip("0123456789,"):
            return "wrong"
        return "unsure" if ruling in ("correct", "unsure") else "wrong"
    offers_more = (set(words(answer)) - set(words(f"{key} {echoed}"))) & _ALTERNATIVES
    return "partial" if offers_more and ruling in ("correct", "unsure") else ruling


def _grade_other_code(answer: str, key: str) -> Ruling:
    """Other code may do the same thing, and only running it would tell."""
    other_operator = not words(key) and not words(answer)
    unrelated = words(key) and not is_code(answer) and not set(words(answer)) & set(words(key))
    return "wrong" if other_operator or (unrelated and len(words(answer)) < _DESCRIPTION_WORDS) else "unsure"


def _grade_number(answer: str, wanted: Number, unit: str, prompt: str) -> Ruling:
    result = answer.rpartition("=")[2]  # working may be shown
    if abs(wanted.value) >= 1000:
        result = re.sub(r"(?<=\d)[ '](?=\d{3}(?!\d))", "", result)
    if _OTHER_NOTATION.search(result):
        return "unsure"
    found = numbers_in(result)
    found = [number for number in found if not number.spelled] or found  # "the one I get is 4"
    given = {number.value for number in found}
    if wanted.value not in given:
        rounded = any(abs(value - wanted.value) <= abs(wanted.value) / 50 and value % 1 for value in given)
        in_passing = any(n.value == wanted.value for n in numbers_in(re.sub("/|out of| in ", " ; ", answer)))
        return "partial" if rounded or in_passing or wanted.face in given else "wrong"
    if len(given) > 1 or _BOUND.search(result):
        return "partial"
    after = [singular(word) for word in words(result[found[-1].end :])]
    units = [singular(word) for word in words(unit)]
    if after[:1] in (["hundred"], ["thousand"], ["million"], ["billion"]) and after[0] not in units:
        return "unsure"
    if after[: len(units)] == units:
        return "correct"
    if after:
        return "unsure"  # another unit, or another way to write this one
    return "correct" if set(units) <= set(map(singular, words(prompt))) else "partial"


def _grade_term(answer: str, key: str, prompt: str) -> Ruling:
    wanted = [word for word in words(key) if word not in ARTICLES] or words(key)
    if wanted and len(words(key)) > 1 and words(key)[-1] == "a":  # "vitamin A"
        wanted.append("a")
    given = [word for word in words(answer) if word not in ARTICLES or word in wanted]
    if not wanted or not given:
        return "wrong"
    repeated = {singular(word) for word in words(prompt)}
    if repeated >= set(map(singular, wanted)) and "or" in repeated:  # it lists options, and naming all is no answer
        repeated = set()
    own = [word for word in given if word not in _FILLER and singular(word) not in repeated]
    if span := _find(wanted, given):
        if not {n.value for n in numbers_in(key) if not n.spelled} <= {n.value for n in numbers_in(answer)}:
            return "wrong"  # words have no sign
        before, after = given[: span[0]], given[span[1] :]
        if not set(own) & {*before, *after} or _names_it(before, after, answer):
            return "correct"
        return "unsure" if _FILLER & {*before, *after} - {"and"} else "partial"
    said = [word for word in given if word not in _FILLER] or given
    if any(opposed_by_prefix(singular(a), singular(b)) for a in said for b in wanted):
        return "wrong"
    if set(stems(said)) <= set(stems(wanted)) or set(stems(wanted)) <= set(stems(said)) or _is_slip(said, wanted):
        return "partial"
    is_initials = len(wanted) > 1 and said == ["".join(word[0] for word in wanted)]
    return "unsure" if is_initials or len(own) >= _DESCRIPTION_WORDS else "wrong"


def _find(wanted: list[str], given: list[str]) -> tuple[int, int] | None:
    """Joined, so that "hash table", "hash-table" and "hashtable" are one answer."""
    joined, forms = "".join(map(singular, wanted)), list(map(singular, given))
    for start in range(len(given)):
        for end in range(start + 1, min(len(given), start + len(wanted) + 1) + 1):
            if "".join(forms[start:end]) == joined:
                return start, end
    return None


def _names_it(before: list[str], after: list[str], answer: str) -> bool:
    """As in "the bee that mates is the drone", "a drone is the male" and "drone, because it mates"."""
    opens = _FILLER.issuperset(before)
    if opens and after[:1] in (["because"], ["since"]):
        return True
    if "," in answer or _WAVERING & {*before, *after}:
        return False
    return (opens and after[0] in _NAMING) if after else before[-1] in _NAMING


def _is_slip(said: list[str], wanted: list[str]) -> bool:
    """A letter off, or two in a long term. It may as well be another word, so it is never correct."""
    if any(len(word) == 1 and word not in said for word in wanted):  # "type 1" is no slip for "type 2"
        return False
    one, other = "".join(said), "".join(wanted)
    changes = [edit for edit in SequenceMatcher(None, one, other).get_opcodes() if edit[0] != "equal"]
    distance = sum(max(end - start, other_end - other_start) for _, start, end, other_start, other_end in changes)
    is_jumbled = sorted(one) == sorted(other)
    return len(other) > 3 and distance <= (2 if len(other) > 8 or is_jumbled else 1)
