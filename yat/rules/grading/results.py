"""Grades the numbers of an answer against those that a book prints for a problem, part by part."""

import re
import unicodedata
from decimal import Decimal
from typing import Literal, NamedTuple

from yat.extract.textbook.choices import lettered
from yat.text.formulas.readable import readable

_QUANTITY = re.compile(
    r"(?P<money>[$€£]?)(?P<value>[-+]?(?:[1-9]\d{0,2}(?:,\d{3}){1,9}|\d{1,30})(?:\.\d{1,30})?)"
    r"(?:(?:[eE]| ?[×xX*·] ?10\^)(?P<power>[-+]?\d{1,3}))?"
    r" ?(?P<unit>%|[°º]?[^\W\d]+(?:\^?-?\d)?(?:[ /·][^\W\d]+(?:\^?-?\d)?){0,3}|)"
)
_REMARK = re.compile(r"[.;] |, (?=[^\W\d])| \(| [-–] (?=[^\W\d]{2})|\n")
_RAISED = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]+")
_BETWEEN = re.compile(r"[;\n]|, | and ")
_LONGEST = 400  # characters
_ROUNDING, _WIDEST, _FAR = Decimal("0.01"), Decimal("0.05"), Decimal("0.1")  # shares of the book's value


class Result(NamedTuple):
    value: Decimal  # with the digits that were printed
    unit: str
    is_bare: bool  # no remark follows it


def results_in(key: str) -> list[Result]:
    """The result of each part. There is none unless every part is a quantity, perhaps after its working."""
    text = _plain(readable(key))
    stem, parts = lettered(text)
    found = [_result(part) for part in (parts if parts and not stem else [text])]
    return [result for result in found if result] if all(found) else []


def grade_results(answer: str, key: str) -> Literal["correct", "wrong", "unsure"]:
    wanted = results_in(key)
    if not wanted or len(answer) > _LONGEST:
        return "unsure"
    text = _plain(answer)
    stem, parts = lettered(text)
    given = [_result(part.strip(" ,;")) for part in (parts if parts and not stem else _BETWEEN.split(text))]
    if len(given) != len(wanted) or not all(one and one.is_bare for one in given):
        return "unsure"
    pairs = [(one, other) for one, other in zip(given, wanted, strict=True) if one]
    if all(_is_right(*pair) for pair in pairs):
        return "correct"
    return "wrong" if any(_is_wrong(*pair) for pair in pairs) else "unsure"


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", _RAISED.sub(r"^\g<0>", text.replace("º", "°")))
    return re.sub(r"[^\S\n]+", " ", text.replace("−", "-").replace("–", "-")).strip()


def _result(part: str) -> Result | None:
    statement, *remark = _REMARK.split(part.strip().removesuffix("."), maxsplit=1)
    *working, last = statement.split("=")
    found = _QUANTITY.fullmatch(last.strip())
    # A later number may be the real result, and a second quantity may be another one.
    if not found or re.search(r"\d", "".join(remark)) or any(re.search(r"\d.*(?:, | and | or )", w) for w in working):
        return None
    value = Decimal(found["value"].replace(",", "")).scaleb(int(found["power"] or 0))
    return Result(value, found["money"] + found["unit"].replace("^", ""), is_bare=not remark)


def _is_right(given: Result, wanted: Result) -> bool:
    """A count must be exact. A measurement may differ by the book's own rounding."""
    is_plain_unit = " " not in wanted.unit and not wanted.unit.endswith("llion")
    if given.unit != wanted.unit and (given.unit or not is_plain_unit):
        return False
    place = int(wanted.value.as_tuple().exponent)
    if not place and (not wanted.unit or given.value == given.value.to_integral_value()):
        return given.value == wanted.value
    size = abs(wanted.value)
    return abs(given.value - wanted.value) <= max(_ROUNDING * size, min(Decimal(5).scaleb(place - 1), _WIDEST * size))


def _is_wrong(given: Result, wanted: Result) -> bool:
    """Another unit or sign may be another way to say the same, and so may a share for a percentage."""
    if given.unit != wanted.unit or not wanted.is_bare:
        return False
    gap, place = abs(abs(given.value) - abs(wanted.value)), int(wanted.value.as_tuple().exponent)
    is_count = not wanted.unit and not place and given.value == given.value.to_integral_value()
    is_rounded = gap <= Decimal(5).scaleb(max(place, int(given.value.as_tuple().exponent)) - 1)
    is_share = not wanted.unit and given.value == 100 * wanted.value and bool(place)
    return not is_rounded and not is_share and gap > (0 if is_count else _FAR * abs(wanted.value))
