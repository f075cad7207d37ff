"""Finds the quantities that a key or an answer states, and leaves out the working that leads to them."""

import re
import unicodedata
from fractions import Fraction
from typing import Literal, NamedTuple

from yat.rules.grading.numbers import numbers_in
from yat.text.formulas.readable import readable
from yat.text.patterns import regex

Commas = Literal["thousands", "between", "decimal"]  # what a comma between digits may mean

MAX_CHARS = 400
_WHOLE: dict[Commas, str] = {
    "thousands": r"(?:[1-9]\d{0,2}(?:,\d{3}){1,9}(?!,?\d)"
    r"|[1-9]\d{0,2}(?:[ ']\d{3}){1,9}(?!\d)|\d{1,30})(?:\.\d{1,30})?",
    "between": r"\d{1,30}(?:\.\d{1,30})?",
    "decimal": r"(?:[1-9]\d{0,2}(?:[. ]\d{3}){1,9}(?!\d)|\d{1,30})(?:,\d{1,30})?",
}
_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12, "mil": 6, "bn": 9}
_MONEY_SCALES = {"k": 3, "m": 6, "b": 9}
_CURRENCIES = {"dollar": "$", "usd": "$", "buck": "$", "euro": "€", "eur": "€", "gbp": "£", "yen": "¥"}
_POWER = r"10 ?(?:\^|\*\*) ?[({]?(?P<%s>[-+]?\d{1,3})[)}]?(?![\d^.]\d|\^)"
_NUMBERS = {
    commas: regex(
        r"(?<![\w^.])(?<![^\W\d]-)(?<!\^-)(?<!\^\()(?<!\^\(-)"
        r"(?P<sign>[-+]|minus |negative )?(?P<money>[$€£¥] ?)?(?P<late_sign>-)?"
        rf"(?:{_POWER % 'lone'}|(?:(?P<whole>\d{{1,9}}) (?=\d+/\d))?(?P<digits>{whole}|\.\d{{1,30}})"
        rf"(?:[eE](?P<short>[-+]?\d{{1,3}})| ?[×xX*·⋅] ?{_POWER % 'long'}|(?: ?/ ?| out of | in )(?P<below>{whole}))?)"
        rf"(?: ?(?P<scale>(?i:{'|'.join(_SCALES)})|(?(money)[kKmMbB]|(?!)))\b)?(?P<percent> ?(?:%|per ?cent\b))?"
        rf"(?: ?(?P<currency>[$€£]|(?i:{'|'.join(_CURRENCIES)})s?\b))?"
    )
    for commas, whole in _WHOLE.items()
}
_BETWEEN = regex(r"[;\n]|,(?!\d)|(?<!\d),|(?<=[^\s.])\. | (?:and|then|so|which is) ")
_LINK = regex(r"\s*(?:(±)|to|-|–)\s*")
_LABEL = regex(r"[\w()]+ ?[=:] ?$")


class Quantity(NamedTuple):
    value: Fraction
    place: Fraction  # of its last digit; 0 for a fraction, which is exact
    digits: int  # significant ones, without the zeros that end a whole number
    is_scientific: bool
    is_percent: bool
    currency: str
    lead: str  # the words before it
    tail: str  # and after it, with any unit first
    is_normalised: bool = False  # it has one digit before its point
    link: str = ""  # "±" or "to", if it goes with the one before

    @property
    def face(self) -> Fraction:
        """As it is written: 25 for 25%."""
        return self.value * (100 if self.is_percent else 1)

    @property
    def is_whole(self) -> bool:
        return self.place == 1 and not self.is_scientific


def normal(text: str) -> str:
    """On one footing: formulas in Unicode, powers with ^, and one way to write a minus, a degree or a fraction."""
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", readable(text).replace("º", "°").replace("˚", "°"))
    text = re.sub(r"(?<=\d)(?=[⁰¹²³⁴-⁹]+⁄)", " ", text)
    text = re.sub(r"^− (?=\d)", "−", text)  # a true minus sign, unlike a hyphen, is no bullet
    text = re.sub(r"[⁺⁻]?[⁰¹²³⁴-⁹]+(?![⁰¹²³⁴-⁹]*⁄)|[ᵃ-ᵛⁿˣ]", r"^\g<0>", text)
    text = unicodedata.normalize("NFKC", text).replace("⁄", "/").replace("−", "-").replace("’", "'")
    text = re.sub(r"\+/?-|\\pm\b|plus or minus", "±", re.sub(r"(?<![\w ])–|(?<!\d )(?<!\d)–(?=\d)", "-", text))
    return re.sub(r"[^\S\n]+", " ", re.sub(r"≈|=>|->|→", "=", text)).strip()


def is_a_number(text: str) -> bool:
    """Whether a `normal` text is one number and no more, such as 1 1/2 or 3 × 10^8."""
    return bool(_NUMBERS["thousands"].fullmatch(text))


def quantities_in(text: str, commas: Commas = "thousands") -> list[Quantity]:
    """In a `normal` text. Numbers in words count only if it has none in digits."""
    text = _without_working(text if re.search(r"(?<![\w-])-?\.?\d", text) else _in_digits(text))
    text = re.sub(r"(?<=\d)-(?=\d)", " to ", re.sub(r"\bbetween (\S+(?: \S+)?) and ", r"\1 to ", text))
    found = list(_NUMBERS[commas].finditer(text))
    gaps = [
        text[start:end]
        for start, end in zip([0, *(m.end() for m in found)], [*(m.start() for m in found), None], strict=True)
    ]
    quantities, lead, link = [], gaps[0], ""
    for match, gap in zip(found, gaps[1:], strict=True):
        tail, next_lead, next_link = (gap, "", "") if match is found[-1] else _divided(gap)
        if not (quantity := _read(match, commas)):
            return []
        quantities.append(
            quantity._replace(lead=lead.strip(" ,;\n"), tail=tail.strip(" ,;\n").rstrip(". ,"), link=link)
        )
        lead, link = next_lead, next_link
    for place in reversed(range(1, len(quantities))):  # "80 ± 3 m" and "59 to 61 km/h" have one unit
        before, after = quantities[place - 1 : place + 1]
        if after.link and not before.tail:
            quantities[place - 1] = before._replace(tail=after.tail)
    return quantities


def _divided(gap: str) -> tuple[str, str, str]:
    """The words between two numbers, as the first one's tail, the second one's lead, and their link."""
    for start in range(len(gap) + 1):
        if (link := _LINK.fullmatch(gap, start)) and (not start or gap[start] in " ±"):
            return gap[:start], "", link[1] or "to"
    if mark := next(reversed(list(_BETWEEN.finditer(gap))), None):
        return gap[: mark.start()], gap[mark.end() :], ""
    label = _LABEL.search(gap)
    return (gap[: label.start()], label[0], "") if label else (gap, "", "")


def _without_working(text: str) -> str:
    """What stands before an equals sign is a name, which stays, or else working."""
    *steps, last = re.split(r"(?<![<>!])=", text)
    kept = ""
    for place, step in enumerate(steps):
        outside = re.sub(r"\([^()]*\)", lambda inside: "_" * len(inside[0]), step)
        start = max((mark.end() for mark in _BETWEEN.finditer(outside) if step[mark.end() :].strip()), default=0)
        if place and not start and (named := re.fullmatch(r"( ?[-+]?[\d.]+(?: ?[^\s\d]\S*)? )[A-Za-z]\w? ?", step)):
            start = named.end(1)  # x = 9 y = 3
        is_a_name = not re.search(r"(?<![\w^(])\d|[+*×/]", step[start:])
        kept += step + "=" if is_a_name else step[:start]
    return kept + last


def _in_digits(text: str) -> str:
    text = re.sub(r"\ban? (\w+) and a half\b", r"1.5 \1", re.sub(r"\bhalf an? ", "0.5 ", text))
    text = re.sub(r" and a half\b", " plus a half", text)  # which is no one number, and so is left to the learner
    lower = text.lower()
    for number in reversed([n for n in numbers_in(lower) if n.spelled] if len(lower) == len(text) else []):
        text = f"{text[: number.start]}{number.face}{'%' * (number.face != number.value)}{text[number.end :]}"
    return text


def _read(match: re.Match[str], commas: Commas) -> Quantity | None:
    def digits_of(text: str) -> str:
        return re.sub("[ ',]", "", text.replace(".", "").replace(",", ".") if commas == "decimal" else text)

    written, scale = digits_of(match["digits"] or "1"), (match["scale"] or "").lower()
    power = int(match["lone"] or match["short"] or match["long"] or 0)
    is_scientific = bool(power or scale)
    size = Fraction(10) ** (power + (_SCALES | _MONEY_SCALES).get(scale, 0) - 2 * bool(match["percent"]))
    if not (below := Fraction(digits_of(match["below"] or "1"))):
        return None
    value = (Fraction(written) / below + int(match["whole"] or 0)) * size
    is_negative = match["late_sign"] or (match["sign"] and match["sign"] != "+")
    significant = written.replace(".", "").lstrip("0")
    currency = (match["money"] or match["currency"] or "").strip().lower()
    return Quantity(
        value=-value if is_negative else value,
        place=Fraction(0) if match["below"] else size / 10 ** len(written.partition(".")[2]),
        digits=len(significant if "." in written else significant.rstrip("0")),
        is_scientific=is_scientific,
        is_percent=bool(match["percent"]),
        currency=_CURRENCIES.get(currency.removesuffix("s"), currency),
        lead="",
        tail="",
        is_normalised=1 <= Fraction(written) < 10,
    )
