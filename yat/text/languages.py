"""Guesses which language a text is in, and stems a word in it."""

import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable

import Stemmer

from yat.text.function_words import LATIN
from yat.text.patterns import regex

DEFAULT = "english"
COMPOUNDING = ("german", "dutch", "swedish", "danish", "norwegian", "finnish", "hungarian")
_MIN_SHARE = 0.03  # of function words. Prose has far more; a listing that calls a variable `de` has fewer.

_SCRIPTS = {
    "greek": range(0x370, 0x400),
    "russian": range(0x400, 0x530),
    "armenian": range(0x530, 0x590),
    "arabic": range(0x600, 0x700),
    "hindi": range(0x900, 0x980),
    "tamil": range(0xB80, 0xC00),
}
_ACCENTS = regex("[\u0300-\u036f]")
_ARABIC_VARIANTS = str.maketrans("أإآىة", "ااايه")
_ARABIC_ARTICLE = regex(r"^(?:[وف]?[بك]?ال|و?لل|و(?=...))(?=..)")
_ARABIC_ENDINGS = ("ها", "ان", "ات", "ون", "ين", "يه", "ه", "ي")

_stemmers = threading.local()  # a Stemmer must stay on one thread


def guess_language(words: Iterable[str], among: Iterable[str] = LATIN) -> str:
    """The language whose function words are the most frequent. With too few to tell, the first."""
    counts = Counter(word for word in words if len(word) > 1)  # a single letter may be a variable
    found = {language: sum(counts[word] for word in counts.keys() & LATIN[language]) for language in among}
    best = max(found, key=found.__getitem__)
    return best if found[best] >= _MIN_SHARE * counts.total() else next(iter(found))


def stem(word: str, language: str) -> str:
    """`language` is for words in Latin letters. Any other script chooses its own stemmer."""
    if word[0] >= "\u0370":
        language = next((name for name, letters in _SCRIPTS.items() if ord(word[0]) in letters), language)
    if language == "vietnamese":  # its words do not inflect, and its accents tell them apart
        return word
    if language == "arabic":
        return _light_arabic_stem(word)
    stemmers = vars(_stemmers)
    if language not in stemmers:
        stemmers[language] = Stemmer.Stemmer(language, 0)
    # The other stemmers need the accents to find an ending.
    return _unaccented(stemmers[language].stemWord(_unaccented(word) if language == DEFAULT else word)) or word


def _unaccented(word: str) -> str:
    return word if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", word)).replace("ı", "i")


def _light_arabic_stem(word: str) -> str:
    """Snowball takes a first letter for a preposition unless the article precedes it, so فريق misses الفريق."""
    word = _ARABIC_ARTICLE.sub("", word.translate(_ARABIC_VARIANTS))
    for ending in _ARABIC_ENDINGS:
        if len(word) >= len(ending) + 2:
            word = word.removesuffix(ending)
    return word
