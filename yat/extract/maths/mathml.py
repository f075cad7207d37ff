"""Writes presentation MathML as LaTeX. The one library for this loses brackets and spaces, and is not kept up."""

import re

from selectolax.lexbor import LexborNode

from yat.extract.maths import latex

_DEEPEST = 100
_ROWS = {"math", "mrow", "mstyle", "mpadded", "merror", "mtd", "mtr", "span"}
_VARIANTS = {"double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak", "bold": "mathbf"}
_OPENING, _CLOSING = frozenset("([{|"), frozenset(")]}|")
_BRACES = {"⏞": "overbrace", "︷": "overbrace", "⏟": "underbrace", "︸": "underbrace"}


class _UnreadableError(Exception):
    pass


def mathml_latex(math: LexborNode) -> str | None:
    """None where the markup has something that LaTeX could not be trusted to show alike."""
    for note in math.css("annotation"):
        if re.fullmatch("(?i)application/x-(la)?tex|(la)?tex", note.attrs.sget("encoding", "")) and note.text().strip():
            return " ".join(note.text().split())
    try:
        return None if math.css_first("mglyph, img") else latex.tidied(_latex(math, 0))
    except _UnreadableError:
        return None


def _name(node: LexborNode) -> str:
    return (node.tag or "").rpartition(":")[2]


def _children(node: LexborNode) -> list[LexborNode]:
    return [child for child in node.iter() if child.is_element_node]


def _latex(node: LexborNode, depth: int) -> str:
    name, children = _name(node), _children(node)
    if depth > _DEEPEST:
        raise _UnreadableError
    if name in ("mi", "mn", "mo", "mtext", "ms"):
        return _token(node, name)
    if name in ("semantics", "maction"):
        return _latex(children[0], depth + 1) if children else ""
    if name in ("mphantom", "none", "mprescripts", "maligngroup", "malignmark") or name.startswith("annotation"):
        return ""
    if name == "mspace":
        return r"\ " if re.search("[1-9]|thick|medium", node.attrs.sget("width", "")) else ""
    if name == "mtable":
        return latex.grid([[_latex(cell, depth + 2) for cell in _children(row)] for row in children])
    parts = [_latex(child, depth + 1) for child in children]
    if name in _ROWS:
        return _row(children, parts) if children else latex.words(node.text().strip())
    return _construct(node, children, parts)


def _token(node: LexborNode, name: str) -> str:
    text = node.text() if name == "mtext" else node.text().strip()
    variant = _VARIANTS.get(_variant_of(node))
    if variant and text.isascii() and text.strip().isalpha() and (len(text) == 1 or variant != "mathbf"):
        return f"\\{variant}{{{text.strip()}}}"
    is_upright = name in ("mtext", "ms") or len(text) > 1 or node.attrs.sget("mathvariant", "") == "normal"
    return latex.words(text) if is_upright else latex.signs(text)


def _variant_of(token: LexborNode) -> str:
    """Its own, or that of a style around it."""
    node: LexborNode | None = token
    while node and _name(node) != "math":
        if variant := node.attrs.sget("mathvariant", "") or node.attrs.sget("fontweight", ""):
            return variant
        node = node.parent
    return ""


def _row(children: list[LexborNode], parts: list[str]) -> str:
    if len(children) in (2, 3) and _name(children[0]) == "mo" and (opening := children[0].text().strip()) in _OPENING:
        closing = children[2].text().strip() if len(children) == 3 else ""
        if _name(children[1]) in ("mtable", "mfrac") and (not closing or closing in _CLOSING):
            return _fenced(opening, children[1], parts[1], closing)
    return latex.joined(parts)


def _fenced(opening: str, node: LexborNode, body: str, closing: str) -> str:
    while _name(node) == "mrow" and len(inner := _children(node)) == 1:
        node = inner[0]
    if opening + closing == "()" and _is_barless(node):
        return latex.binomial(*(_latex(child, 0) for child in _children(node)))
    return latex.fenced(opening, body, closing)


def _is_barless(node: LexborNode) -> bool:
    return _name(node) == "mfrac" and bool(re.fullmatch(r"0(\.0*)?[a-z]*", node.attrs.sget("linethickness", "")))


def _construct(node: LexborNode, children: list[LexborNode], parts: list[str]) -> str:
    sign = children[-1].text().strip() if children else ""
    match _name(node), parts:
        case "mfrac", [above, below]:
            return latex.grid([[above], [below]]) if _is_barless(node) else latex.fraction(above, below)
        case "msqrt", _:
            return latex.root(latex.joined(parts))
        case "mroot", [body, degree]:
            return latex.root(body, degree)
        case "msub", [base, below]:
            return latex.scripted(base, below)
        case "msup", [base, above]:
            return latex.scripted(base, "", above)
        case "msubsup" | "munderover", [base, below, above]:
            return latex.scripted(base, below, above)
        case "mover" | "munder", [base, _] if sign in _BRACES:
            return f"\\{_BRACES[sign]}{latex.group(base)}"
        case "mover", [base, above]:
            is_accent = latex.is_accent(sign)
            return latex.over(base, sign) if is_accent else rf"\overset{latex.group(above)}{latex.group(base)}"
        case "munder", [base, below]:
            return _under(children[0].text().strip(), base, sign, below)
        case "mfenced", _:
            attribute = node.attrs.sget
            gaps = "".join(attribute("separators", ",").split()) or " "
            body = latex.joined(
                (latex.signs(gaps[min(place, len(gaps)) - 1].strip()) if place else "") + part
                for place, part in enumerate(parts)
            )
            inner = children[0] if len(children) == 1 else node
            return _fenced(attribute("open", "(").strip(), inner, body, attribute("close", ")").strip())
        case "menclose", _:
            return _enclosed(node.attrs.sget("notation", ""), latex.joined(parts))
        case "mmultiscripts", [base, *scripts]:
            names = [_name(child) for child in children[1:]]
            cut = names.index("mprescripts") if "mprescripts" in names else len(scripts)
            if len(scripts[:cut]) <= 2 and len(scripts[cut + 1 :]) <= 2:
                before = latex.scripted("", *scripts[cut + 1 :]) if any(scripts[cut + 1 :]) else ""
                return before + (latex.scripted(base, *scripts[:cut]) if any(scripts[:cut]) else base)
    raise _UnreadableError


def _under(base_text: str, base: str, sign: str, below: str) -> str:
    if base_text in latex.LARGE_OPERATORS or base_text in ("lim", "max", "min", "sup", "inf"):
        return latex.scripted(base, below)
    if sign and sign in "_‾¯\u0332―":
        return rf"\underline{latex.group(base)}"
    return rf"\underset{latex.group(below)}{latex.group(base)}"


def _enclosed(notation: str, body: str) -> str:
    if "strike" in notation:
        return rf"\cancel{latex.group(body)}"
    command = {"box": "boxed", "roundedbox": "boxed", "top": "overline", "bottom": "underline", "radical": "sqrt"}
    if notation not in command:  # such as the bracket of a long division
        raise _UnreadableError
    return f"\\{command[notation]}{latex.group(body)}"
