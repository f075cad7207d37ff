"""Makes text from any source safe to store and to show."""

import unicodedata

from yat.text.patterns import regex

# Escape codes and direction overrides would let a text take over the terminal that shows it.
_CONTROLS = regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")
_ESCAPE_CODES = regex(r"\x1b\[[0-9;?]*[A-Za-z]")
_LIGATURES = regex("[\ufb00-\ufb06\xa0]")


def clean(text: str) -> str:
    text = _CONTROLS.sub("", _ESCAPE_CODES.sub("", text))
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _LIGATURES.sub(lambda m: unicodedata.normalize("NFKC", m[0]), text))


def one_line(text: str) -> str:
    return " ".join(clean(" ".join(text.replace("\u200b", "").split())).split())
