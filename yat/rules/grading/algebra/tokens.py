"""Cuts mathematics into tokens, which are the same whether it was typed, pasted or written in LaTeX."""

import re
import unicodedata

from yat.rules.grading.algebra.tree import NotMathematicsError
from yat.text.formulas.symbols import LOWERED, RAISED, symbols
from yat.text.patterns import regex

MAX_CHARS = 400
FUNCTIONS = "arcsin arccos arctan sinh cosh tanh sqrt cbrt sin cos tan sec csc cot exp abs log ln".split()  # noqa: SIM905
_NAMES = {name: name for name in (*FUNCTIONS, "or", "and", "frac", "binom")} | {
    **{"asin": "arcsin", "acos": "arccos", "atan": "arctan", "dfrac": "frac", "tfrac": "frac", "dbinom": "binom"},
    **{"pi": "π", "theta": "θ", "alpha": "α", "beta": "β", "lambda": "λ", "omega": "ω", "union": "∪", "in": "∈"},
    **dict.fromkeys(("infinity", "infty", "inf", "oo"), "∞"),
    **dict.fromkeys(("emptyset", "varnothing"), "∅"),
    **{"cdot": "*", "times": "*", "div": "/", "le": "≤", "ge": "≥", "ne": "≠", "lt": "<", "gt": ">"},
}
_SIGNS = {"**": "^", "<=": "≤", "=<": "≤", ">=": "≥", "=/=": "≠", "+/-": "±", "+-": "±", "√": "sqrt", "∛": "cbrt"}
_SIGNS |= {"\\{": "{", "\\}": "}", "\\%": "%", "≈": "=", "⩽": "≤", "⩾": "≥", "÷": "/", "⁄": "/", ";": ",", "Ø": "∅"}
_SIGNS |= dict.fromkeys("×·⋅∗", "*") | dict.fromkeys("−–", "-")
_UNSEEN = regex(r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|q?quad|mathrm|text|operatorname)\b|\\[,;:! ]|[$~]")
_REWRITES = [
    (regex(pattern), instead)
    for pattern, instead in (
        (r"\{ ?(or|and) ?\}", r" \1 "),
        (r"\{,\}", ""),
        (r"\^\{?\\circ\}?|º", "°"),
        (r"(\\[dt]?frac) ?(\d) ?(\d)", r"\1{\2}{\3}"),
        (r"(?<![\w.^}/])(\d+) ?\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"(\1+\2/\3)"),
        (r"(?<![\w.^/])(\d+) (\d+)/(\d+)(?![\w.^])", r"(\1+\2/\3)"),
        (r"[({]((?:(?!choose)[^(){}])+?) ?\\?choose ((?:(?!choose)[^(){}])+)[)}]", r" C(\1,\2)"),
        (r"(\w+|\([^()]+\)) choose (\w+|\([^()]+\))", r" C(\1,\2)"),
        (r"(?<![\w.^])(\d+) ?([CPc]) ?(\d+)", r" \2(\1,\3)"),
        (r"\b(?:nCr|[Cc]hoose|[Bb]inom(?:ial)?|comb)(?=\()", "C"),
        (r"(?<=[^\d)] )!=|(?<=[a-z])!=", "≠"),
        (r"(?<=[)\]]) ?[Uu] ?(?=[(\[])", "∪"),
        (r"(?<=[\d)]) x (?=[\d(])|(?<=\d)x(?=\d)", "*"),
    )
]
_TOKEN = regex(
    r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2}(?!\d))?|\\?[A-Za-z]+|_(?:\{[^{}]*\}|\([^()]*\)|\d+|\w)"
    rf"|{'|'.join(map(re.escape, _SIGNS))}|\S",
    re.ASCII,
)
_IN_A_RUN = regex(f"(?i:{'|'.join(sorted({*FUNCTIONS, 'pi', 'theta', 'asin', 'acos', 'atan'}, key=len)[::-1])})|.")
_UP, _DOWN = ({small: sign for sign, small in script.items()} for script in (RAISED, LOWERED))
_LONGEST_PRODUCT = 2  # letters in a row that are taken for variables, whatever the key has


def tokens_of(text: str, variables: frozenset[str] | None = None) -> list[str]:
    """A run of other letters than the `variables` is a word, and so no mathematics. None allows any letters."""
    if len(text) > MAX_CHARS:
        raise NotMathematicsError
    text = _UNSEEN.sub(" ", text)
    text = re.sub(f"[{''.join(_UP)}]+", lambda run: f"^({''.join(_UP[sign] for sign in run[0])})", text)
    text = re.sub(f"[{''.join(_DOWN)}]+", lambda run: f"_({''.join(_DOWN[sign] for sign in run[0])})", text)
    text = re.sub(r"(\d*)([¼-¾⅐-⅞])", lambda found: f"({found[1]}{'+' * bool(found[1])}{found[2]})", text)
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    for pattern, instead in _REWRITES:
        text = pattern.sub(instead, text)
    return [token for found in _TOKEN.findall(text) for token in _spelt_out(found, variables)]


def is_word(run: str, variables: frozenset[str]) -> bool:
    """Whether a run of letters is neither a function, a constant nor a product of the variables."""
    letters = [piece for piece in _IN_A_RUN.findall(run) if len(piece) == 1]
    is_known = run.lower() in _NAMES or run.lower() in ("choose", "ncr") or _greek(run, variables)
    return not is_known and len(letters) > 1 and not set(letters) <= {name[0] for name in variables} | {"e", "i"}


def _greek(name: str, variables: frozenset[str]) -> str:
    """The letter of that name, if the key has it. Otherwise "mu" is a product."""
    letters = (symbols().get(f"\\{one}", "") for one in (name, name.lower(), name.title()))
    return next((letter for letter in letters if letter and any(one[0] == letter for one in variables)), "")


def _spelt_out(token: str, variables: frozenset[str] | None) -> list[str]:
    if token in _SIGNS:
        return [_SIGNS[token]]
    if token[0] == "_":
        return ["_" + re.sub(r"[ (){}]", "", token[1:]).replace("−", "-")]
    if (name := token.removeprefix("\\").lower()) in _NAMES:
        return [_NAMES[name]]
    if token[0] == "\\":
        return [_SIGNS.get(sign := symbols().get(token, token), sign)]
    if not token.isalpha():
        return [token]
    if variables and len(token) > 1 and (letter := _greek(token, variables)):
        return [letter]
    if variables is not None and len(token) > _LONGEST_PRODUCT and is_word(token, variables):
        raise NotMathematicsError
    return [_NAMES.get(piece.lower(), piece) for piece in _IN_A_RUN.findall(token)]
