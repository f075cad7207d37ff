"""Reads a formula in LaTeX source, with the file's own macros expanded, so that it can stand alone."""

import re

from yat.extract.maths import latex
from yat.extract.maths.marks import UNREADABLE, formula
from yat.extract.tex.commands import DRAWINGS, unit_signs
from yat.extract.tex.macros import Expander
from yat.extract.tex.tokens import PARAGRAPH, SPACE, Verbatim, braced

ROWS = ("align", "alignat", "flalign", "eqnarray", "gather", "IEEEeqnarray")  # each with a number of its own
DISPLAYS = (*ROWS, "equation", "multline", "displaymath", "dmath")
_ROW_END = r" \\ "
_LONGEST = 2000  # characters
_POWER_OF_TEN = re.compile(r"([-+]?[\d.,]*)[eE]\+?(-?\d+)")


def read_formula(source: Expander, closing: str, *, display: bool) -> str:
    """Marked, with its number after it. `closing` is a token, or else the name of an environment."""
    tokens, kind = source.tokens, closing.rstrip("*")
    is_numbered = closing in DISPLAYS and kind != "displaymath"
    if kind in ("alignat", "IEEEeqnarray"):
        tokens.argument()
    parts, numbers, labels = list[str](), list[str](), len(source.labels)
    braces = environments = 0
    in_words, is_read, has_number, tag = False, True, is_numbered, ""

    def end_row() -> None:
        nonlocal labels, has_number, tag
        if number := tag or (source.step("equation") if has_number else ""):
            numbers.append(number)
            newest = zip(range(len(source.labels) - labels), reversed(source.labels), strict=False)
            source.labels |= {name: number for _, name in newest}
        labels, has_number, tag = len(source.labels), is_numbered, ""

    while (token := source.take(in_formula=True)) != closing or braces > 0 or kind.isalpha():
        if token is None or token == PARAGRAPH or (token == "}" and not braces):  # it is never closed
            tokens.put([token] if token else [])
            return UNREADABLE
        if token in (r"\begin", r"\end"):
            name = source.name()
            if source.is_defined(f"{token} {name}"):
                tokens.put([f"{token} {name}"])
                continue
            if token == r"\end" and name == closing:
                break
            if token == r"\end" and not environments:
                tokens.put([token, *braced([name])])
                return UNREADABLE
            environments += 1 if token == r"\begin" else -1
            is_read = is_read and name not in DRAWINGS
            parts.append(f"{token}{{{'aligned' if name == 'split' else name}}}")
        elif token in (r"\nonumber", r"\notag"):
            has_number = False
        elif token == r"\tag":
            tokens.takes("*")
            tag = source.name()
        elif token == r"\\":
            if tokens.peek() == "[":
                tokens.option()
            if kind in ROWS and not environments:
                end_row()
            parts.append(_ROW_END)
        elif token == "$":  # a formula inside \text, whose dollar signs would end the whole one
            parts.append(r"\text{" if in_words else "}")
            in_words = not in_words
        elif token in (r"\@number", r"\@unit"):
            tokens.put(_quantity(token, tokens.argument()))
        else:
            braces += (token == "{") - (token == "}")
            is_read = is_read and token not in source.programs and not isinstance(token, Verbatim)
            parts.append(token)
    end_row()
    while parts and parts[-1] in (SPACE, _ROW_END):
        parts.pop()
    body = latex.joined(parts).replace(r"\text{}", "").strip()
    if kind in (*ROWS, "multline") and ("&" in body or r"\\" in body):
        body = rf"\begin{{aligned}}{body}\end{{aligned}}"
    marked = formula(body, display=display) if is_read and len(body) <= _LONGEST else UNREADABLE
    return f"{marked} ({numbers[0]})" if len(numbers) == 1 else marked


def _quantity(command: str, given: list[str]) -> list[str]:
    """A number or a unit, as siunitx prints it."""
    if command == r"\@unit":
        return [
            r"\mathrm",
            *braced(r"\," if token in (".", "~") else unit_signs().get(token, token) for token in given),
        ]
    if found := _POWER_OF_TEN.fullmatch("".join(given)[:40]):
        return [found[1], r"\times", "10", "^", *braced([found[2]])] if found[1] else ["10", "^", *braced([found[2]])]
    return given
