"""Cuts pages and queries into what lookup matches: words, runs of characters, and pieces of code."""

import re
import unicodedata
from collections.abc import Container
from zlib import crc32

from yat.text.languages import stem
from yat.text.tokens import UNSPACED

# A key is 64 bits of hashes: family, stem, form. Sorted, the forms of a stem and the stems of a family are adjacent.
FORM_BITS, FAMILY_SHIFT = 12, 32
_FAMILY_LETTERS = 5  # stems that share these are likely kin, in any language that inflects at the end
_MIN_PART = 4  # shorter parts of a compound are mostly chance
_MAX_COMPOUND = 64  # anything longer is data

_UNSPACED = UNSPACED + "\uac00-\ud7a3"  # Korean has spaces, but joins its particles to the word
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0f71-\u0fbc"  # no letters to `\w`, yet parts of words
_OPTIONAL_MARKS = re.compile("[\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670\u200b-\u200d]")
_GAP_IN_RUN = re.compile(f" (?<=[{UNSPACED}] )(?=[{UNSPACED}])")  # left by the end of a line
UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
_WORD = re.compile(rf"[a-z](?:\+\+|#(?!\w))|\w[\w{_MARKS}]*")
# In Thai, Lao, Burmese and Khmer, a letter with its vowels and tones. Elsewhere, one character.
_CLUSTER = re.compile(
    "[\u0e40-\u0e44\u0ec0-\u0ec4]?.[\u0e30-\u0e3a\u0e47-\u0e4e\u0eb0-\u0ebc\u0ec8-\u0ecd\u102b-\u103e\u17b6-\u17d3]*"
)
_FIRST_SYLLABIC = "\u3040"  # below it a cluster says less than a character, so runs of three are kept too

OPERATOR = r"[-+*/%=<>!&|^~]"
_SYMBOL = re.compile(rf"{OPERATOR}+|[^\w\s{_MARKS}]")
_SYMBOL_PAIR = re.compile(rf"(?!{OPERATOR}{{2}})(?=([^\w\s{_MARKS}]{{2}}))")  # [], ::; an operator is kept whole
_LINK = re.compile(rf"\b(?=(\w+(?![-'’]\w)[^\w\s{_MARKS}]+\w+))")  # os.path, x[1; not well-known or isn't
_SIGIL = re.compile(r"(?<!\w)[-%$#@&*\\]\w+")  # %d, #include, *args


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", text).casefold().replace("i\u0307", "i")  # from the Turkish İ
    return _GAP_IN_RUN.sub("", _OPTIONAL_MARKS.sub("", text))


def cut(chunk: str) -> tuple[list[str], list[str]]:
    """From folded text with no spaces: its words in order, and what else it can be found by."""
    if chunk.isascii() and chunk.isalnum():
        return [chunk], []
    words, extras = [], []
    for place, piece in enumerate(UNSPACED_RUN.split(chunk)):
        if place % 2:
            clusters = _CLUSTER.findall(piece)
            words += clusters
            for size in (2, 3) if piece < _FIRST_SYLLABIC else (2,):
                extras += ["".join(clusters[start : start + size]) for start in range(len(clusters) - size + 1)]
        else:
            words += _WORD.findall(piece)
            if not piece.isalnum():
                for pattern in (_SYMBOL, _SYMBOL_PAIR, _LINK, _SIGIL):
                    extras += pattern.findall(piece)
    return words, extras


def plain_words(folded: str) -> list[str]:
    return _WORD.findall(UNSPACED_RUN.sub(" ", folded))


def parts_of(word: str, known: Container[str]) -> list[str]:
    """Of a name such as max_length, or of a compound whose parts are known as words of their own."""
    if "_" in word:
        return [part for part in word.split("_") if part]
    if len(word) <= _MAX_COMPOUND:
        for start in range(_MIN_PART, len(word) - _MIN_PART + 1):
            if word[start:] in known:
                return [word[:start], word[start:]]
    return []


def stem_of(token: str, language: str) -> str:
    """Names, numbers, code and runs of characters stay as they are."""
    return stem(token, language) if _inflects(token) else token


def key_of(token: str, language: str) -> int:
    family = root = token
    if _inflects(token):
        root = stem(token, language)
        family = root[:_FAMILY_LETTERS]
    stem_hash = crc32(root.encode()) % (1 << FAMILY_SHIFT - FORM_BITS)
    family_hash = crc32(family.encode()) >> 1  # so that the key after any family still fits in 64 bits
    return family_hash << FAMILY_SHIFT | stem_hash << FORM_BITS | crc32(token.encode()) % (1 << FORM_BITS)


def _inflects(token: str) -> bool:
    if token.isascii():
        return token.isalpha()
    return bool(_WORD.fullmatch(token)) and "_" not in token and not UNSPACED_RUN.match(token)
