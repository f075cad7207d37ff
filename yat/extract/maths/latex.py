"""The pieces from which the readers build a formula in LaTeX."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from yat.text.formulas.symbols import ACCENTS, FUNCTIONS, commands

RELATIONS = frozenset("=<>≤≥≠≈≡≢∼≃≅∝∈∉∋⊂⊃⊆⊇⊄⊈⊊→←↔⇒⇐⇔↦⟶⟹⟺⇌≪≫∣∤⊥∥≔⩽⩾")
OPERATORS = frozenset("+-−–×·⋅÷±∓∪∩∧∨∘◦⊕⊗∖")
LARGE_OPERATORS = frozenset("∑∏∐∫∬∭∮⋃⋂⋁⋀⨁⨂")

_ESCAPES = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {"\\": r" \setminus ", "^": r"\wedge", "~": r"\sim"}
_INVISIBLE = re.compile("[\u2061-\u2064\u200b-\u200d\ufe00-\ufe0f]")
_SIGN = re.compile(r"(\s+)|(.)([\u0300-\u036f\u20d0-\u20ef]*)")
# Greek letters and signs are no words, but the spaces and full stops between words go with them.
_LETTER = r"(?:(?![\u0370-\u03ff\u2100-\u214f\U0001d400-\U0001d7ffµº²³¹¼-¾])[^\W\d_])"
_PHRASE = re.compile(rf"( ?{_LETTER}(?:{_LETTER}|[ ./'’,:-]+(?={_LETTER}))* ?)")
_ENDS_COMMAND = re.compile(r"\\[A-Za-z]+$")
_ACCENT_OF = {sign: name for name, (mark, signs) in ACCENTS.items() for sign in mark + signs}
_TALL = re.compile(r"\\(?:frac|begin|sum|int|prod|binom)")
_FENCES = {"(": "(", ")": ")", "[": "[", "]": "]", "|": "|", "{": r"\{", "}": r"\}", "": "."}
_FENCES |= {
    "⟨": r"\langle",
    "⟩": r"\rangle",
    "‖": r"\|",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
}
_MATRICES = {"()": "pmatrix", "[]": "bmatrix", "||": "vmatrix", "{": "cases"}
_BARE_GRID = re.compile(r"\\begin\{(matrix|aligned)\}((?:(?!\\begin).)*)\\end\{\1\}")


def signs(text: str) -> str:
    """Letters, digits and symbols, each of which stands for itself."""
    if (text := _INVISIBLE.sub("", text)) in FUNCTIONS:
        return f"\\{text}"
    parts = []
    for space, sign, marks in _SIGN.findall(text):
        part = r"\ " if space else _ESCAPES.get(sign, sign) if sign.isascii() else commands().get(sign, sign)
        for mark in marks:
            part = rf"\not{part}" if mark == "\u0338" else over(part, mark)
        parts.append(f" {part} " if sign in RELATIONS or sign in OPERATORS else part)
    return joined(parts)


def words(text: str) -> str:
    """Upright text, such as "9.80 m/s" or "if x is even"."""
    text = re.sub(r"\s+", " ", _INVISIBLE.sub("", unicodedata.normalize("NFC", text)))
    if text in FUNCTIONS:
        return signs(text)
    pieces = _PHRASE.split(text)
    return joined(rf"\text{{{piece}}}" if place % 2 else signs(piece) for place, piece in enumerate(pieces))


def joined(parts: Iterable[str]) -> str:
    """One after the other. A command's name ends where it should, and an operator keeps one space on each side."""
    whole: list[str] = []
    for part in filter(None, parts):
        if whole and part[0].isalnum() and _ENDS_COMMAND.search(whole[-1][-24:]):
            whole.append(" ")
        whole.append(part)
    return "".join(whole)


def tidied(latex: str) -> str:
    """A whole formula or argument, without the spaces that say nothing."""
    latex = re.sub(r"(?<!\\)\\ (?= )|(?<=[^\\] )\\ (?!\\text)", " ", latex)  # beside an operator, which has its own
    latex = re.sub(r"(?<!\\)\\ \\text\{ ?", r"\\text{ ", latex)
    latex = re.sub(r"(?<=\\text\{)([^{}]*)\}\\text\{", r"\1", latex)
    latex = re.sub(r"(?<!\\)  +", " ", re.sub(r"^(?:\\? )+|(?:(?<!\\)\\ | )+$", "", latex))
    # A minus that has nothing before it is a number's sign.
    return re.sub(r"(^|[=(\[,:<>&] ?|\\\{|\\(?:approx|times|cdot|leq|geq) )([-+]) ", _signed, latex)


def _signed(found: re.Match[str]) -> str:
    before = found[1].rstrip() if found[1][:1] in "([" else found[1]
    return before + found[2]


def group(latex: str) -> str:
    return f"{{{tidied(latex)}}}"


def scripted(base: str, below: str = "", above: str = "") -> str:
    base, below, above = tidied(base), tight(below), tight(above)
    if re.fullmatch("'+", above):
        return scripted(base + above, below)
    if not base or (re.search(r"[_^]\{[^{}]*\}$", base) and (below or above)):
        base = f"{{{base}}}"
    return base + f"_{{{below}}}" * bool(below) + f"^{{{above}}}" * bool(above)


def tight(script: str) -> str:
    return re.sub(r" ?([-+=]) ?", r"\1", tidied(script)) if "\\" not in script else tidied(script)


def fraction(above: str, below: str) -> str:
    return rf"\frac{group(above)}{group(below)}"


def root(body: str, degree: str = "") -> str:
    return r"\sqrt" + f"[{tidied(degree)}]" * bool(degree.strip()) + group(body)


def is_accent(sign: str) -> bool:
    return sign in _ACCENT_OF


def over(base: str, sign: str) -> str:
    """An accent, or any other sign, over the base."""
    name = _ACCENT_OF.get(sign)
    if not name:
        return rf"\overset{group(signs(sign))}{group(base)}"
    is_one = re.fullmatch(r".|\\[A-Za-z]+(?:\{.\})?", tidied(base))
    wide = {"bar": "overline", "hat": "widehat", "tilde": "widetilde", "vec": "overrightarrow"}
    return f"\\{name if is_one else wide.get(name, name)}{group(base)}"


def grid(rows: Sequence[Sequence[str]]) -> str:
    """Rows that are equations are aligned. Any others are a matrix, which `fenced` gives its brackets."""
    rows = [row for row in ([tidied(cell) for cell in row] for row in rows) if any(row)]
    if len(rows) == 1 and len(rows[0]) == 1:
        return rows[0][0]
    are_equations = any(re.search(r"=|\\(?:approx|rightarrow)", cell) for row in rows for cell in row)
    name = "aligned" if are_equations else "matrix"
    return rf"\begin{{{name}}}" + r" \\ ".join(" & ".join(row) for row in rows) + rf"\end{{{name}}}"


def fenced(opening: str, body: str, closing: str) -> str:
    body = tidied(body)
    if (inner := _BARE_GRID.fullmatch(body)) and (name := _MATRICES.get(opening + closing)):
        return rf"\begin{{{name}}}{inner[2]}\end{{{name}}}"
    if _TALL.search(body) and opening in _FENCES and closing in _FENCES:
        return joined([r"\left", _FENCES[opening], body, r"\right", _FENCES[closing]])
    return joined([signs(opening).strip(), body, signs(closing).strip()])


def binomial(above: str, below: str) -> str:
    return rf"\binom{group(above)}{group(below)}"
