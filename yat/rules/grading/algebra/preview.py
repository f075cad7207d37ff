"""Writes a typed formula as LaTeX, as the grader reads it, so that the learner can check it before sending."""

from yat.rules.grading.algebra.parser import parse
from yat.rules.grading.algebra.tree import Node, NotMathematicsError, number

_LOOSE = ("+", "-", "±")
_WHOLE = ("number", "symbol", "abs", "binom", "brackets", "set")


def preview(text: str) -> str | None:
    """None for what is no formula."""
    try:
        return _latex(parse(text))
    except NotMathematicsError:
        return None


def _latex(node: Node) -> str:
    parts = list(map(_latex, node.parts))
    match node.kind:
        case "number":
            digits, _, power = node.text.lower().partition("e")
            return rf"{digits} \times 10^{{{int(power)}}}" if power else digits
        case "symbol":
            name, _, index = node.text.partition("_")
            return f"{name}_{{{index.strip('{}()')}}}" if index else name
        case "+":
            signs = ["", *("" if part.kind in ("-", "±") else "+" for part in node.parts[1:])]
            return " ".join(
                sign + _bracketed(part, part.kind == "+") for sign, part in zip(signs, node.parts, strict=True)
            )
        case "-" | "±":
            return node.kind + _bracketed(node.parts[0], node.parts[0].kind in _LOOSE)
        case "*":
            first, *rest = (_bracketed(part, part.kind in _LOOSE) for part in node.parts)
            return first + "".join(
                (r" \cdot " if one[0] in "0123456789." or one.startswith(r"\frac") else " ") + one for one in rest
            )
        case "/":
            return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
        case "^":
            return f"{{{_bracketed(node.parts[0], not _is_whole(node.parts[0]))}}}^{{{parts[1]}}}"
        case "factorial":
            return _bracketed(node.parts[0], not _is_whole(node.parts[0])) + "!"
        case "root":
            return rf"\sqrt{'' if node.parts[1] == number(2) else f'[{parts[1]}]'}{{{parts[0]}}}"
        case "log":
            return rf"\log_{{{parts[1]}}}\left({parts[0]}\right)"
        case "abs":
            return rf"\left|{parts[0]}\right|"
        case "binom":
            return rf"\binom{{{parts[0]}}}{{{parts[1]}}}"
        case "relation":
            return " ".join(sign + " " + part for sign, part in zip(["", *node.text], parts, strict=True)).strip()
        case "brackets":
            return (
                rf"\left{node.text[0]}{', '.join(parts)}\right{node.text[1]}"
                if "{" not in node.text
                else ", ".join(parts)
            )
        case "set":
            return rf"\{{{', '.join(parts)}\}}"
        case "union":
            return r" \cup ".join(parts)
        case "list":
            return (", " if node.text == "," else rf"\text{{ {node.text} }}").join(parts)
    return rf"\operatorname{{{'P' if node.kind == 'permutations' else node.kind}}}\left({', '.join(parts)}\right)"


def _is_whole(node: Node) -> bool:
    return node.kind in _WHOLE and not (node.kind == "number" and "e" in node.text.lower())


def _bracketed(node: Node, is_needed: bool) -> str:
    return rf"\left({_latex(node)}\right)" if is_needed else _latex(node)
