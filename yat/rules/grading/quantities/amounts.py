"""Marks one quantity against another: its value, its unit and its direction."""

import re
from fractions import Fraction

from yat.rules.grading.mark import CORRECT, UNSURE, Mark, never_wrong
from yat.rules.grading.quantities import directions
from yat.rules.grading.quantities.precision import last_step, mark_value
from yat.rules.grading.quantities.reading import Quantity
from yat.rules.grading.quantities.units import Unit, converted, has_a_direction, unit_in
from yat.text.dictionary import is_word
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, search_terms, singular, words

_UNIT_ASKED = regex(r"\b(?:in|into|to|many|units of) (?=([^\d,.;?]{1,40}))", re.IGNORECASE)
_ASIDES = STOP_WORDS | frozenset(
    words("due approx approximately roughly around exactly total altogether think guess maybe per possible different")
)
_GROUPS = ("pair", "couple", "dozen", "set", "ten", "hundred")  # which multiply the number before them
_FALL = r"(?:fall|fell|drop|decreas|declin|reduc|shr[aiu]nk|los[est]|lower|deficit|cut)\w*"
_FALL_BEFORE = regex(rf"\b(?:{_FALL}(?:(?: in \w+)? (?:by|of))?|down(?: by)?)(?: about)?\W*$", re.I)
_FALL_AFTER = regex(rf"\b(?:{_FALL}|less|fewer)\W*$", re.IGNORECASE)
_SIGN = "Look at the sign."


def mark_amount(given: Quantity, wanted: Quantity, prompt: str, key: str) -> Mark:
    """`key` is the whole of it, any of whose words the answer may use."""
    if given.link != wanted.link or (given.currency and wanted.currency and given.currency != wanted.currency):
        return UNSURE
    if given.is_percent != wanted.is_percent and given.face == wanted.face and given.value:
        is_asked = re.search(r"per ?cent|%", prompt, re.IGNORECASE)
        return CORRECT if is_asked else Mark("partial", "The % is missing.") if wanted.is_percent else UNSURE
    given = given._replace(tail="times") if given.tail in ("x", "×") and wanted.tail == "times" else given
    if (given.value, given.tail) == (wanted.value, wanted.tail) and given.place == wanted.place:
        return CORRECT
    unit, keyed = unit_in(given.tail, wanted.tail), unit_in(wanted.tail)
    (said_way, rest), (keyed_way, keyed_rest) = (directions.directions_in(one.rest) for one in (unit, keyed))
    if not _is_harmless(rest, f"{prompt} {key}", is_counted=not wanted.tail) or unit.per not in ((), keyed.per):
        return UNSURE
    value, step = given.value, last_step(given)
    if unit.factors and keyed.factors:
        low, high = (converted(value + more, unit, keyed) for more in (0, step))
        if low is None or high is None:
            is_same_number = mark_value(value, step, given, wanted, "", is_measured=True) == CORRECT
            return Mark("partial" if is_same_number else "wrong", "Its unit measures another kind of quantity.")
        value, step = low, abs(high - low)
    if (turned := directions.from_other_axis(value, said_way, keyed_way)) is not None:
        value, said_way = turned, keyed_way
    negative = directions.said_to_be_negative(f"{prompt}\n{key}")
    mark = _mark_signed(value, step, given, wanted, keyed, said_way, keyed_way, negative, prompt)
    if bool(unit.factors) != bool(keyed.factors):
        mark = _with_one_unit(mark, wanted, keyed, prompt)
    is_a_name = (
        not wanted.lead and not keyed.factors and not rest.strip() and keyed_rest.strip() and len(words(key)) < 4
    )
    if (
        mark == CORRECT
        and is_a_name
        and not re.search(r"\bmany\b|\bnumber\b|_{3}", prompt)
        and not set(search_terms(keyed_rest)) <= set(search_terms(prompt))
    ):
        return UNSURE  # 95 is not "95 theses"
    return _with_direction(mark, said_way, keyed_way, negative, wanted, prompt)


def is_equal_amount(given: Quantity, wanted: Quantity) -> bool:
    """By value and unit alone, whatever words follow."""
    unit, keyed = (unit_in(one.tail) if wanted.tail else Unit((), (), "") for one in (given, wanted))
    low, high = (converted(given.value + more, unit, keyed) for more in (0, last_step(given)))
    if low is None or high is None or not low:
        return False
    return mark_value(low, abs(high - low), given, wanted, "", is_measured=bool(keyed.factors)) == CORRECT


def _is_harmless(rest: str, known: str, *, is_counted: bool) -> bool:
    """Whether the words after a quantity leave it as it is. After a bare count, a plural names what was counted."""
    own = [word for word in words(rest) if word not in _ASIDES and search_terms(word)[0] not in search_terms(known)]
    is_a_plural = is_counted and len(own) == 1 and singular(own[0]) != own[0] and is_word(own[0])
    is_a_plural = is_a_plural and singular(own[0]) not in _GROUPS
    is_a_factor = re.match(r"[^\W\d](?!\w| [^\W\d])", rest.strip())  # 2x and 5i
    return not (re.search(r"[^\w\s,.;:()\"?…-]|\d|^[-(]$", re.sub(r"(?<=\w\w)['!]", "", rest)) or is_a_factor) and (
        not own or is_a_plural
    )


def _mark_signed(
    value: Fraction,
    step: Fraction,
    given: Quantity,
    wanted: Quantity,
    unit: Unit,
    said_way: tuple[str, ...],
    keyed_way: tuple[str, ...],
    negative: set[str],
    prompt: str,
) -> Mark:
    is_measured = bool(unit.factors) or (wanted.is_scientific and bool(wanted.tail))
    mark = mark_value(value, step, given, wanted, prompt, is_measured=is_measured)
    if value * wanted.value >= 0 or mark_value(-value, step, given, wanted, prompt, is_measured=is_measured) != CORRECT:
        return mark
    if _says_a_fall(wanted if value < 0 else given):  # the one that has no sign
        return CORRECT
    if said_way:  # which may stand for the sign
        is_that_way = said_way == keyed_way if keyed_way else directions.are_negative(said_way, negative)
        return CORRECT if is_that_way and wanted.value < 0 else UNSURE
    if wanted.value < 0 and re.search(r"decelerat|magnitude", prompt):
        return CORRECT
    is_by_convention = unit.factors and has_a_direction(unit)
    return Mark("partial" if is_by_convention or "elasticity" in prompt else "wrong", _SIGN)


def _says_a_fall(one: Quantity) -> bool:
    """As "falls by 2" does, and "falls to 2" does not."""
    return bool(_FALL_BEFORE.search(one.lead) or _FALL_AFTER.search(one.tail))


def _with_one_unit(mark: Mark, wanted: Quantity, keyed: Unit, prompt: str) -> Mark:
    """Only one of the two has a unit, so another number may be the same amount."""
    is_named = any(unit_in(found[1]).factors == keyed.factors for found in _UNIT_ASKED.finditer(prompt))
    if not keyed.factors:
        return never_wrong(mark) if mark.note or wanted.tail else mark
    if mark != CORRECT:
        return mark if is_named or not mark.note or mark.note == _SIGN else UNSURE
    return mark if is_named or not wanted.value else Mark("partial", "The unit is missing.")


def _with_direction(
    mark: Mark, said: tuple[str, ...], keyed: tuple[str, ...], negative: set[str], wanted: Quantity, prompt: str
) -> Mark:
    if said == keyed or (not said and wanted.value < 0):
        return mark
    if directions.are_opposed(said, keyed):
        return Mark("wrong", "Look at the direction.") if mark == CORRECT else never_wrong(mark)
    if mark != CORRECT:
        return never_wrong(mark) if said and keyed else mark
    if not keyed:
        is_that_way = not negative & set(said) if wanted.value > 0 else directions.are_negative(said, negative)
        return CORRECT if is_that_way else UNSURE
    if said:
        return UNSURE
    is_asked_along = len(keyed) == 1 and re.search(rf"\b(?:far|many \w+) (?:to the )?{keyed[0]}", prompt, re.IGNORECASE)
    return CORRECT if is_asked_along else Mark("partial", "The direction is missing.")
