"""Tells where case carries meaning: in the symbols of units, elements and alleles, and in the names in a program."""

from collections import defaultdict

from yat.text.patterns import regex

_PREFIXES = ("", *"T G M k h d c m μ n p P".split())  # noqa: SIM905
_UNITS = "m g s A K mol Hz N Pa J W C V F Ω S T H L l M eV Wh cal Cal B b bit bps Bq Sv Gy".split()  # noqa: SIM905
_SYMBOLS = frozenset(prefix + unit for prefix in _PREFIXES for unit in _UNITS)
_ALLELES = regex(r"(?!II$)(?i:([a-z])\1(?:(?!\1)([a-z])\2){0,3})|X[A-Za-z][XY][A-Za-z]?")
_PROGRAM_NAME = regex(r".*_.*|[a-z]{2,}[A-Z].*")


def _unit(symbol: str) -> str:
    """The litre alone has two symbols."""
    return f"{symbol[:-1]}L" if symbol[1:] == "l" or symbol == "l" else symbol


def _by_letters() -> dict[str, set[str]]:
    found = defaultdict(set)
    for symbol in _SYMBOLS:
        found[symbol.lower()].add(_unit(symbol))
    return dict(found)


_BY_LETTERS = _by_letters()


def is_unit(word: str) -> bool:
    return word in _SYMBOLS


def is_same_unit(given: str, wanted: str) -> bool:
    """Whether two symbols that differ in case alone are one unit. "Kg" can only be kg; "mw" may be mW or MW."""
    if is_unit(given):
        return _unit(given) == _unit(wanted)
    if len(wanted) == 1:  # "5 k" is five thousand, and "5 n" is algebra
        return False
    return len(_BY_LETTERS.get(given.lower(), ())) <= 1 or (wanted[0] == "k" and wanted[-1] not in "bB")


def is_cased(word: str) -> bool:
    """Would these letters, typed in another case, be another thing whatever stood beside them?"""
    is_ambiguous_unit = is_unit(word) and len(word) > 2 and len(_BY_LETTERS[word.lower()]) > 1 and not word.islower()
    return is_ambiguous_unit or bool(_ALLELES.fullmatch(word) or _PROGRAM_NAME.fullmatch(word))
