"""A number to work out, with or without a unit, such as "12 m"."""

import re

from yat.rules.forms.form import Ruling
from yat.rules.forms.short_answer import ShortAnswer
from yat.rules.grading.letters import is_same, letters, unless_denied
from yat.rules.grading.numbers import Number, numbers_in, plain, quantity
from yat.rules.grading.spelling import match_amount
from yat.rules.guard.context import GuardContext
from yat.rules.guard.key_leaks import reveals_number
from yat.text.tokens import singular, words

_BOUND = re.compile(r"\b(?:(?:more|less|greater|fewer) than|at (?:least|most)|over|under|above|below) \W?\d|[<>≤≥≠]")
# A power, a mixed number, a decimal comma, or a sum left undone.
_OTHER_NOTATION = re.compile(r"\d(?:e-?\d|\^| \d+/\d|,\d\d?(?!\d)| ?[+*×] ?\d)")


class Amount(ShortAnswer):
    name = "number"

    @staticmethod
    def fits(key: str) -> bool:
        return quantity(key) is not None

    @staticmethod
    def compare(answer: str, key: str, prompt: str) -> Ruling:
        said, wanted = letters(answer), letters(key)
        number, unit = _parsed(key)
        ruling = (
            "correct"
            if is_same(said, wanted)
            else unless_denied(_grade_number(said, number, unit, plain(prompt)), said, wanted)
        )
        return match_amount(answer, key, unit, prompt) if ruling == "correct" else ruling

    @staticmethod
    def reveals(reply: str, key: str, context: GuardContext) -> bool:
        return reveals_number(reply, _parsed(key)[0], context)


def _parsed(key: str) -> tuple[Number, str]:
    amount = quantity(letters(key))
    assert amount
    return amount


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
