"""What an English dictionary knows of a word. The lists are drawn from WordNet, whose licence is beside them."""

import gzip
from functools import cache
from importlib.resources import files

from yat.text.patterns import regex

_ENDINGS = {"s": ("",), "es": ("",), "ies": ("y",), "ed": ("", "e"), "ing": ("", "e"), "er": ("", "e"), "ly": ("",)}
# Both spellings are turned into one, which need not be a word.
_SPELLINGS = [
    (regex(pattern), american)
    for pattern, american in (
        (r"(?<=[a-z]{3})our(?=s?$|ed$|ing$|ers?$|al|abl|ite|ful|less|hood|is[mt])", "or"),
        (r"(?<=[a-z]{3})([iy])s(?=e[sdr]?$|ers$|ing$|ation|able$)", r"\1z"),
        (r"(?<=[a-z]{2}[tb])re(?=s?$)", "er"),
        (r"^(h|f|an|leuk|p|pal|di|diarrh|hom|am|gyn|medi|arch|glyc|isch|orthop|)[ao]e(?=[a-qs-z]{2}|[mn]$|a$)", r"\1e"),
        (r"(?<=[a-z]{2}[aeo])ll(?=ed$|ing$|ers?$)", "l"),
        (r"(?<=[a-z]{2})fence|(?<=^li)cence", lambda found: found[0].replace("nce", "nse")),
        (r"(?<=[a-z]{3})ogue(?=s?$)", "og"),
        (r"gramme(?=s?$)", "gram"),
        (r"sulph", "sulf"),
        (r"^aluminium", "aluminum"),
        (r"^grey", "gray"),
    )
]


@cache
def _text(name: str) -> str:
    return gzip.decompress((files("yat.text") / f"wordnet/{name}.txt.gz").read_bytes()).decode()


@cache
def _entries(name: str) -> frozenset[str]:
    return frozenset(_text(name).splitlines())


def is_noun(word: str) -> bool:
    return word in _entries("nouns")


def is_word(word: str) -> bool:
    """Whether it is an English word or a well-known name, in lower case, perhaps with a regular ending."""
    roots = [word[: -len(end)] + rest for end, rests in _ENDINGS.items() if word.endswith(end) for rest in rests]
    return any(is_noun(form) or form in _entries("words") for form in (word, *roots))


def is_irregular_plural(plural: str, singular: str) -> bool:
    return f"{plural} {singular}" in _entries("plurals")


def synonyms(name: str) -> list[str]:
    """The other names of a thing, if this name and they have no second sense: "cell membrane", "plasma membrane"."""
    text, name = _text("synonyms"), " ".join(name.lower().replace("-", " ").replace("’", "'").split())
    if "|" in name or (found := text.find(f"|{name}|")) < 0:
        return []
    line = text[text.rfind("\n", 0, found) + 1 : found + 1000].partition("\n")[0]
    return [other for other in line.strip("|").split("|") if other != name]


def in_one_spelling(word: str) -> str:
    """The same for a British and an American spelling, in lower case."""
    for pattern, american in _SPELLINGS:
        word = pattern.sub(american, word)
    return word
