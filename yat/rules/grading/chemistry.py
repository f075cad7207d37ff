"""Marks an answer against a chemical formula or equation, by the atoms and the charge of each substance."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from yat.rules.grading.mark import CORRECT, UNSURE, WRONG, Mark
from yat.text.formulas.readable import readable
from yat.text.patterns import regex

_ELEMENTS = frozenset(
    """H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr Rb Sr Y Zr Nb
    Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg
    Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm""".split()  # noqa: SIM905
)
_MOLECULES = frozenset(("H2", "N2", "O2", "O3", "F2", "Cl2", "Br2", "I2", "P4", "S8"))  # K7 and B12 are other things
_LONGEST = 200
_ARROW = regex(r"\s*(?:<?[-=]+>|[→⟶⇌⇄↔=])\s*")
_SUBSTANCE = regex(r"(\d{0,3}) ?([A-Z(\[][A-Za-z0-9()\[\]]*?)(?:[\^ ](\d?[+-]|[+-]\d)|([+-]\d?))?")
_PIECE = regex(r"([A-Z][a-z]?|[)\]])([2-9]|[1-9]\d{1,2})?|[(\[]")


class Substance(NamedTuple):
    atoms: tuple[tuple[str, int], ...]
    charge: int
    amount: int
    written: str


def is_chemical(key: str) -> bool:
    """Capitals alone, as in CPU or NO, may be anything."""
    sides = _sides(key)
    if not sides or len(sides) > 1:
        return bool(sides) and sum(map(len, sides)) > 2
    one = sides[0][0]
    is_compound = len(one.atoms) > 1 and bool(re.search(r"[a-z\d]", one.written)) and one.written[-1] != "s"
    is_ion = bool(one.charge) and (len(one.atoms) > 1 or len(one.written) > 1)
    return len(sides[0]) == 1 and (is_compound or is_ion or one.written in _MOLECULES or "\\ce" in key)


def mark_chemical(answer: str, key: str, prompt: str) -> Mark:
    wanted, text, written = _sides(key), _typed(answer), _typed(key)
    if text.islower() and _bare(text) == _bare(written).lower() and "Co" not in written and "symbol" not in prompt:
        return Mark("correct", f"It is written {written}.")
    given = _sides(answer)
    if not given or len(given) != len(wanted):
        return UNSURE
    if _bare(text) == _bare(written):  # SO42- can only be SO₄²⁻ here
        return CORRECT
    said, keyed = ([sorted(side) for side in sides] for sides in (given, wanted))
    if _fields(said, 1) != _fields(keyed, 1):
        is_recased = _bare(text).lower() == _bare(written).lower()
        is_unclear = re.search(r"(?<![\^ ])\d[+-]", text)  # which digits are the charge
        return Mark("partial", "Look at the capitals.") if is_recased else UNSURE if is_unclear else WRONG
    if _fields(said, 2) != _fields(keyed, 2):
        return Mark("wrong", "Look at the charge.")
    pairs = [pair for sides in zip(said, keyed, strict=True) for pair in zip(*sides, strict=True)]
    if any(one.amount != other.amount for one, other in pairs):
        is_multiple = len({one.amount / other.amount for one, other in pairs}) == 1
        return UNSURE if is_multiple else Mark("wrong", "Look at the coefficients.")
    return UNSURE if any(_may_be_an_isomer(*pair) for pair in pairs) else CORRECT


def _fields(sides: list[list[Substance]], count: int) -> list[list[tuple[object, ...]]]:
    return [[one[:count] for one in side] for side in sides]


def _may_be_an_isomer(one: Substance, other: Substance) -> bool:
    """With a chain of carbon, the same atoms in another arrangement may be another substance."""
    is_arranged = any(len(re.findall("[A-Z]", s.written)) > len(s.atoms) for s in (one, other))
    return one.written != other.written and dict(other.atoms).get("C", 0) > 1 and is_arranged


def _typed(text: str) -> str:
    text = readable(re.sub(r"\$?\\ce\{(.*)\}\$?", r"\1", text))
    text = unicodedata.normalize("NFKC", re.sub("[⁰¹²³⁴-⁹]*[⁺⁻]", r"^\g<0>", text)).replace("−", "-")
    text = re.sub(r"\^[({](\d?[+-]|[+-]\d)[)}]", r"^\1", text)
    return re.sub(r" ?\((?:aq|[slg])\)|[_{}]", "", " ".join(text.split())).removesuffix(".")


def _bare(text: str) -> str:
    return re.sub(r"[\^ ]", "", _ARROW.sub(">", text))


def _sides(text: str) -> list[list[Substance]]:
    """Empty unless all of it is substances."""
    if len(text) > _LONGEST:
        return []
    sides = [re.split(r" \+ |(?<=[\w)])\+(?=\d*[A-Z(])", side) for side in _ARROW.split(_typed(text))]
    found = [[_substance(written) for written in side] for side in sides]
    return [list(filter(None, side)) for side in found] if len(found) <= 2 and all(map(all, found)) else []


def _substance(text: str) -> Substance | None:
    text = re.sub(r"^(\d* ?[A-Z][a-z]?)(\d[+-])$", r"\1^\2", text.strip())  # Ca2+
    if not (found := _SUBSTANCE.fullmatch(text)) or _PIECE.sub("", found[2]):
        return None
    groups = [Counter[str]()]
    for piece in _PIECE.finditer(found[2]):
        if not piece[1]:
            groups.append(Counter())
            continue
        if piece[1] not in _ELEMENTS and (piece[1].isalpha() or len(groups) == 1):
            return None
        atoms = Counter([piece[1]]) if piece[1].isalpha() else groups.pop()
        groups[-1].update({name: count * int(piece[2] or 1) for name, count in atoms.items()})
    charge = found[3] or found[4] or ""
    size = int(charge.strip("+-") or bool(charge)) * (-1 if "-" in charge else 1)
    is_whole = len(groups) == 1 and groups[0] and int(found[1] or 1)
    return Substance(tuple(sorted(groups[0].items())), size, int(found[1] or 1), found[2]) if is_whole else None
