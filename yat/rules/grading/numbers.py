"""Reads the numbers in a text, so that 1/2, 0.5, 50% and "half" can be compared."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

from yat.text.patterns import regex

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NAMED = {name: value for value, name in enumerate(_UNITS.split())} | {
    name: 10 * value for value, name in enumerate(_TENS.split(), start=2)
}
_SCALES = {"thousand": 10**3, "million": 10**6}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}

_DIGIT_NAME = "|".join(_UNITS.split()[1:10])
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS.split())})(?:[ -](?:{_DIGIT_NAME}))?|{'|'.join(_UNITS.split())})\b"
_BELOW_1000 = rf"(?:(?:a|{_BELOW_100}) hundred\b(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
_SPELLED = rf"(?:(?:a|{_BELOW_1000}) (?:thousand|million)\b(?: (?:and )?{_BELOW_1000})?|{_BELOW_1000})"
_DIGITS = r"(?:[1-9]\d{0,2}(?:,\d{3}){1,9}(?!\d)|\d{1,30})(?:\.\d{1,30})?|\.\d{1,30}"
_NUMBER = regex(
    r"(?<![\w.])(?P<minus>(?<![)%])-[$€£]?|minus |negative )?"
    rf"(?:(?P<part>half|(?:a|{_DIGIT_NAME})[ -](?:{'|'.join(_PARTS)})s?)\b"
    rf"|(?P<top>{_DIGITS}|{_SPELLED})(?:(?: ?/ ?| in | out of )(?P<bottom>{_DIGITS}|{_SPELLED}))?)"
    r"(?P<percent> ?(?:%|per ?cent\b))?"
)


@dataclass(frozen=True)
class Number:
    value: Fraction
    face: Fraction  # as written, without the percent sign: 25 for 25%
    start: int
    end: int
    spelled: bool


def plain(text: str) -> str:
    """Lower case with no accents, and one way to write a minus, an apostrophe or a fraction."""
    # Else 1½ would become 11/2, and 10² would become 102.
    text = re.sub(r"(?<=[0-9])(?=[⁰¹²³⁴-⁹⁻])", "^", re.sub(r"(?<=[0-9])(?=[¼-¾⅐-⅞])", " ", text))
    text = unicodedata.normalize("NFKD", text).casefold()
    text = re.sub(r"−|(?<!\w)–(?=\d)", "-", text).replace("⁄", "/").replace("’", "'")
    return re.sub("[\u0300-\u036f\u200b-\u200d\u2060]", "", text).strip()


def letters(text: str) -> str:
    return " ".join(plain(text).split())


def numbers_in(text: str) -> list[Number]:
    """The numbers in a `plain` text, in digits or in words. A division by zero is none."""
    found: list[Number] = []
    for match in _NUMBER.finditer(text):
        if match["part"]:
            count, _, name = match["part"].replace("-", " ").rpartition(" ")
            top, bottom = _read(count or "1"), Fraction(_PARTS[name.removesuffix("s")])
        else:
            top, bottom = _read(match["top"]), _read(match["bottom"] or "1")
        if bottom:
            subtracts = match["minus"] == "minus " and found and match.start() - found[-1].end <= 1
            face = top / bottom * (-1 if match["minus"] and not subtracts else 1)
            spelled = not re.search(r"\d", match[0])
            found.append(Number(face / 100 if match["percent"] else face, face, *match.span(), spelled))
    return found


def _read(written: str) -> Fraction:
    if not written[0].isalpha():
        return Fraction(written.replace(",", ""))
    total = group = 0
    for name in re.split("[ -]", written):
        if name in _SCALES:
            total, group = total + group * _SCALES[name], 0
        elif name == "hundred":
            group *= 100
        else:
            group += _NAMED.get(name, name == "a")
    return Fraction(total + group)
