"""Gives the characters that LaTeX's text commands and ligatures stand for. The table of commands is pylatexenc's."""

import unicodedata
from functools import lru_cache

LIGATURES = {"``": "“", "''": "”", "`": "‘", "'": "’", "--": "–", "---": "—"}
_UNLISTED = dict(zip(("S", "P", "pounds", "copyright", "dag", "ddag", "slash", "lq", "rq"), "§¶£©†‡/‘’", strict=True))
_UNLISTED |= {"textless": "<", "textgreater": ">", "textbar": "|", "textunderscore": "_", "glqq": "„", "grqq": "“"}
_UNLISTED |= {"euro": "€", "textbraceleft": "{", "textbraceright": "}", "checkmark": "✓"}
_UNLISTED |= {sign: sign for sign in "#$%&_{} "}
ACCENTS = frozenset(rf"\{sign}" for sign in "`'^\"~=.uvHcdbrk")


@lru_cache(maxsize=2000)
def character_of(command: str, letter: str = "") -> str:
    """Empty for a command that is no character. An accent needs its letter."""
    from pylatexenc.latex2text import LatexNodes2Text
    from pylatexenc.latex2text import get_default_latex_context_db as known_commands

    if command in ACCENTS:
        letter = {r"\i": "i", r"\j": "j"}.get(letter, letter)
        if not (letter.isalpha() and len(letter) == 1):
            return letter.lstrip("\\") or command[1]
        return unicodedata.normalize("NFC", LatexNodes2Text().latex_to_text(f"{command}{{{letter}}}"))
    known = known_commands().get_macro_spec(command[1:])
    text = known.simplify_repl if known else None
    return text if isinstance(text, str) and len(text) == 1 else _UNLISTED.get(command[1:], "")
