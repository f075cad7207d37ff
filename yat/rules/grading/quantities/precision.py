"""Tells whether two values are equal within the precision of the book's key, and if not, what is off."""

import re
from fractions import Fraction
from math import log10

from yat.rules.grading.mark import CORRECT, UNSURE, WRONG, Mark
from yat.rules.grading.quantities.reading import Quantity
from yat.text.patterns import regex

# Shares of the key's value.
_OF_A_ROUND_KEY = Fraction(1, 500)  # 1,500 m may be good to the metre
_OF_ONE_DIGIT = Fraction(3, 100)
_ROUNDED, _ROUNDED_MEASURE = Fraction(1, 90), Fraction(1, 40)  # that an answer may lose by having fewer digits
_ROUNDED_TO_ONE_DIGIT = Fraction(1, 200)  # 0.8 m for 0.799 m; any further, and one digit may be a guess
_CLEARLY_OFF = Fraction(1, 20)  # any nearer, and it may come of another value for g, or of rounding on the way
_ASKS_FOR_DIGITS = regex(r"significant (?:fig|digit)|sig\.? ?figs|decimal places?|\bnearest\b|\bround", re.IGNORECASE)


def mark_value(
    value: Fraction, step: Fraction, given: Quantity, wanted: Quantity, prompt: str, *, is_measured: bool
) -> Mark:
    """`value` is the answer in the key's unit, and `step` is how much its last digit is worth there."""
    gap, size = abs(value - wanted.value), abs(wanted.value)
    is_exact = not is_measured and (wanted.is_whole or bool(wanted.currency and not wanted.is_scientific))
    is_rounded = gap < step / 2 and gap <= size / 4
    if _ASKS_FOR_DIGITS.search(prompt) and (gap or given.place != wanted.place):
        return UNSURE if gap <= _CLEARLY_OFF * size else _what_is_off(value, wanted)
    if not gap or (not is_exact and gap <= _allowed(wanted, is_measured)):
        return CORRECT
    if is_exact:
        may_be_rounded = (is_rounded and 1 < given.digits < wanted.digits) or (
            value.denominator > 1 and gap <= Fraction(1, 2)
        )
        return UNSURE if may_be_rounded else _what_is_off(value, wanted)
    if is_rounded and given.digits > 1 and gap <= size * (_ROUNDED_MEASURE if is_measured else _ROUNDED):
        return CORRECT
    if is_rounded and is_measured and gap <= size * _ROUNDED_TO_ONE_DIGIT:
        return CORRECT
    is_clearly_off = gap > max(size * _CLEARLY_OFF, wanted.place / 2) or (
        not is_measured and gap > 2 * wanted.place > 0
    )
    return _what_is_off(value, wanted) if is_clearly_off and not is_rounded else UNSURE


def last_step(given: Quantity) -> Fraction:
    """What its last significant digit is worth: 100 for 4,300."""
    step = given.place
    while given.is_whole and given.value and not given.value % (step * 10):
        step *= 10
    return step


def _allowed(wanted: Quantity, is_measured: bool) -> Fraction:
    size = abs(wanted.value)
    if wanted.is_scientific and (is_measured or wanted.digits > 1):
        return wanted.place / 2
    own = min(wanted.place / 2, size * _OF_ONE_DIGIT) if wanted.digits <= 1 else wanted.place / 2
    return max(own, min(last_step(wanted) / 2, size * _OF_A_ROUND_KEY))


def _what_is_off(value: Fraction, wanted: Quantity) -> Mark:
    if value and wanted.value and (ratio := value / wanted.value) > 0:
        powers = log10(ratio.numerator) - log10(ratio.denominator)
        if round(powers) and abs(powers - round(powers)) < 0.005:
            return Mark("wrong", "It is off by a power of ten.")
    return WRONG
