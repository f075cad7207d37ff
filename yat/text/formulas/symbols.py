"""The LaTeX command of each mathematical symbol, and the symbol of each command, from latex2mathml's table."""

from functools import cache
from pathlib import Path

from yat.text.patterns import regex

FUNCTIONS = frozenset(
    """arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log max
    min sec sin sinh sup tan tanh""".split()  # noqa: SIM905
)
# Each accent's command, its combining mark, and the signs that books set over a letter to make it.
ACCENTS = {
    "bar": ("\u0304", "-−–¯‾ˉ―_\u0305\u0332"),
    "hat": ("\u0302", "^ˆ∧"),
    "tilde": ("\u0303", "~˜∼"),
    "vec": ("\u20d7", "→⟶⇀\u20d1"),
    "dot": ("\u0307", "˙.·⋅"),
    "ddot": ("\u0308", "¨"),
    "check": ("\u030c", "ˇ"),
    "breve": ("\u0306", "˘"),
    "acute": ("\u0301", "´"),
    "grave": ("\u0300", "`"),
    "mathring": ("\u030a", "˚"),
}
RAISED = dict(
    zip("0123456789+−-=()abcdefghijklmnoprstuvwxyzT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ", strict=True)
)
LOWERED = dict(zip("0123456789+−-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))

_EVERYWHERE = regex(r"(?:-\S+ ?)*|.*\b(?:amssymb|amsmath|amsfonts|mathbb|mathcal|eufrak)\b.*")
# Where the table's first choice is not the usual one, or it has none.
_USUAL = {
    **{
        "√": r"\surd",
        "ℏ": r"\hbar",
        "≔": ":=",
        "∅": r"\emptyset",
        "·": r"\cdot",
        "…": r"\ldots",
        "µ": r"\mu",
        "∆": r"\Delta",
        "\u2126": r"\Omega",
    },
    **{"∙": r"\bullet", "•": r"\bullet", "◦": r"\circ", "□": r"\square", "■": r"\blacksquare", "′": "'", "″": "''"},
    **{"–": "-", "‐": "-", "‑": "-", "ℎ": "h", "≢": r"\not\equiv", "⊄": r"\not\subset", "∖": r"\setminus"},
}
_ALSO = {r"\emptyset": "∅", r"\cdot": "·", r"\setminus": "\\", r"\mid": "|", r"\ast": "*", r"\colon": ":"}


@cache
def commands() -> dict[str, str]:
    """By symbol. Only what plain LaTeX and the AMS packages know, so that any renderer can draw it."""
    from latex2mathml.symbols_parser import SYMBOLS_FILE

    rows = (line.split("^") for line in Path(SYMBOLS_FILE).read_text("utf-8").splitlines() if line[0] != "#")
    return {
        chr(code): row[2]
        for row in rows
        if (code := int(row[0], 16)) > 127 and row[2] and row[5] != "mathaccent" and _EVERYWHERE.fullmatch(row[6])
    } | _USUAL


@cache
def symbols() -> dict[str, str]:
    """By command."""
    from latex2mathml.symbols_parser import SYMBOLS

    return {command: chr(int(code, 16)) for command, code in SYMBOLS.items()} | _ALSO
