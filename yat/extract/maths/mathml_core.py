"""Rewrites a book's MathML in MathML Core, which is all that Chromium can show."""

import re
import unicodedata
from html import escape

from selectolax.lexbor import LexborNode

from yat.extract.html.tree import attribute

_DEEPEST = 100
_TOKENS = ("mi", "mn", "mo", "ms", "mtext")
_AS_ROWS = ("maction", "menclose", "mfenced")
_TALL = re.compile("<m(?:frac|table|sqrt|root|under)|[∫∑∏]")
_LINE = "transparent 47%,currentColor 48% 52%,transparent 53%)"
_ENCLOSURES = {
    **dict.fromkeys(("box", "roundedbox"), "border:1px solid;padding:.15em"),
    **{side: f"border-{side}:1px solid" for side in ("top", "bottom", "left", "right")},
    "circle": "border:1px solid;border-radius:50%;padding:.15em",
    "longdiv": "border-top:1px solid;border-left:1px solid",
    "updiagonalstrike": f"background:linear-gradient(to top left,{_LINE}",
    "downdiagonalstrike": f"background:linear-gradient(to top right,{_LINE}",
    "horizontalstrike": f"background:linear-gradient({_LINE}",
}
_LETTERLIKE = {"DOUBLE-STRUCK": "DOUBLE-STRUCK", "SCRIPT": "SCRIPT", "FRAKTUR": "BLACK-LETTER"}  # as ℝ, ℒ and ℜ are
_ALIGNMENTS = {"left": "text-align:-webkit-left", "right": "text-align:-webkit-right"}


def core_mathml(node: LexborNode, variant: str = "", depth: int = _DEEPEST) -> str:
    """Its attributes are kept as they are, so the result has yet to be made safe."""
    tag = _tag(node)
    if tag.startswith("annotation") or not depth:
        return ""
    attributes = {name: value or "" for name, value in node.attributes.items()}
    variant = attributes.get("mathvariant") or ("bold" if attributes.get("fontweight") == "bold" else variant)
    children = [child for child in node.iter() if child.is_element_node]
    styles = [attributes.get("style", "")]
    if tag in _TOKENS:
        text = node.text() if tag == "mtext" else node.text().strip(" \t\r\n")
        parts = [escape("".join(_in_variant(sign, variant) for sign in re.sub("^ | $", "\xa0", text)))]
        attributes |= {"mathvariant": "normal"} if variant == "normal" else {}
    else:
        shown = children[:1] if tag in ("semantics", "maction") else children
        parts = [core_mathml(child, variant, depth - 1) for child in shown]
    if tag == "mfenced":
        parts = _fenced(parts, attributes)
    elif tag == "menclose":
        styles += [_ENCLOSURES.get(name, "") for name in attributes.get("notation", "longdiv").split()]
    elif tag == "mlabeledtr":
        tag, parts = "mtr", parts[1:] + parts[:1]
    elif tag == "mtd":
        styles.append(_ALIGNMENTS.get(_alignment(node), ""))
    tag = "mrow" if tag in _AS_ROWS else tag
    attributes["style"] = ";".join(filter(None, styles))
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items() if value and name.isalpha())
    return f"<{tag}{written}>{''.join(parts)}</{tag}>"


def _tag(node: LexborNode) -> str:
    return (node.tag or "").rpartition(":")[2]


def _fenced(parts: list[str], attributes: dict[str, str]) -> list[str]:
    separators = "".join(attributes.get("separators", ",").split())
    is_tall = any(map(_TALL.search, parts))  # Chromium sets a bracket that may stretch far from what it holds
    row = [_operator(attributes.get("open", "("), is_tall)]
    for place, part in enumerate(parts):
        row += [_operator(separators[:place][-1:], is_tall), part]
    return [*row, _operator(attributes.get("close", ")"), is_tall)]


def _operator(sign: str, may_stretch: bool) -> str:
    return f"<mo{'' if may_stretch else ' stretchy=false'}>{escape(sign)}</mo>" if sign else ""


def _alignment(cell: LexborNode) -> str:
    row = cell.parent or cell
    column = [other.mem_id for other in row.iter() if other.is_element_node].index(cell.mem_id)
    stated = (attribute(node, "columnalign").split() for node in (cell, row, row.parent or row))
    return next((names[: column + 1][-1] for names in stated if names), "")


def _in_variant(sign: str, variant: str) -> str:
    """Core has no bold or script, and takes Unicode's own letters for them."""
    if variant in ("", "normal"):
        return sign
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(sign, ""))
    face = variant.upper().replace("BOLD-", "BOLD ").replace("-ITALIC", " ITALIC")
    for name in (f"MATHEMATICAL {face} {letter}", f"{_LETTERLIKE.get(face)} {letter}"):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return sign
