"""Tells whether an answer is the same code or formula as its key. Only the spaces between tokens may differ."""

import ast
import re
import warnings

from yat.rules.grading.terms.spelling import Match, normal
from yat.text.patterns import regex

_TOKEN = regex(
    r"""(?<!\w)[bfr]?(?:'[^']*'|"[^"]*")"""  # a string, with its spaces
    r"|(?<=\w )(?:--?[A-Za-z]|[/.~*$])[^\s()]*(?<=[\w/])"  # a command's flag or path
    r"|\d+\.\d+|\w+|[<>=!]==?|[-+*/%&|^:]=|\+\+|--|\*\*|//|<<|>>|&&|\|\||->|=>|::|\S"
)
_SQL = regex(r"(?:SELECT|INSERT|UPDATE|DELETE|CREATE|WHERE|COUNT)\b")


def match_code(answer: str, key: str) -> Match | None:
    """Whether the answer is the key's code. None for other code, of which this can say nothing."""
    answer, key = (normal(text).strip("`").strip() for text in (answer, key))
    wanted = _tokens(key)
    for text in (answer, re.sub(r"(?<=[\w)\]}'\">])\.$", "", answer)):
        given = _tokens(text)
        if _SQL.match(key):  # its keywords have no case
            given = [token.upper() if token.isalpha() and token.upper() in wanted else token for token in given]
        if given == wanted:
            return "correct" if "\n" not in answer or _depths(answer) == _depths(key) else "unsure"
    if (value := _literal(key)) is not None and (other := _literal(answer)) is not None:
        if other != value:
            return "wrong"
        return "correct" if _typed(other) == _typed(value) else "unsure"  # Python holds 1, 1.0 and True equal
    return None


def _tokens(code: str) -> list[str]:
    """Either style of quotes makes the same string."""
    return [re.sub(r'^(\w?)"(.*)"$', r"\1'\2'", token) for token in _TOKEN.findall(code)]


def _depths(code: str) -> list[int]:
    indents = [len(line) - len(line.lstrip()) for line in code.splitlines() if line.strip()]
    return [sorted(set(indents)).index(indent) for indent in indents]


def _literal(text: str) -> object:
    """A list, tuple, set or dictionary that is written out, or else None."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Python's own, on the style of the text
            value = ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return None
    return value if isinstance(value, list | tuple | set | dict) and text[0] in "[({" else None


def _typed(value: object) -> str:
    """Its `repr`, in one order where order means nothing."""
    if isinstance(value, dict | set):
        return str(sorted(map(_typed, value.items() if isinstance(value, dict) else value)))
    return str(list(map(_typed, value))) if isinstance(value, list | tuple) else repr(value)
