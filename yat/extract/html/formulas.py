"""Finds the formula that an element holds: MathML, or the LaTeX that a script or a picture was drawn from."""

import re

from selectolax.lexbor import LexborNode

from yat.extract.html.tree import attribute
from yat.extract.maths.marks import UNREADABLE, formula
from yat.extract.maths.mathml import mathml_latex

MATH_TAGS = ("math", "m:math", "mml:math")

_DELIMITED = re.compile(r"\\\((.+)\\\)|\\\[(.+)\\\]|\$\$(.+)\$\$|\$(.+)\$", re.DOTALL)
_STYLED = re.compile(r"\{\\(?:display|text)style (.+)\}", re.DOTALL)  # as Wikipedia wraps every formula
_TYPED = re.compile(r"\\\((.{1,500}?)\\\)|\\\[(.{1,2000}?)\\\]|\$\$(?=[^$]*?[\\^_=])([^$]{1,2000})\$\$", re.DOTALL)
# On a page that is known to load such a script. No space may follow the opening sign, and no digit the closing one.
_TYPED_FREELY = re.compile(
    r"(?:\\\((.{1,500}?)\\\)|(?<![\\$])\$(?![\s$])([^$]{1,500})(?<![\s\\])\$(?!\d))"
    r"|\\\[(.{1,2000}?)\\\]|\$\$([^$]{1,2000})\$\$|(\\begin\{([a-z]{1,12}\*?)\}.{1,2000}?\\end\{\6\})",
    re.DOTALL,
)
_FORMULA_CLASS = "math|latex|equation"
_SHAPES = {
    "mfrac": "({}/{})",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "munder": "{}_{} ",
    "mroot": "{}^(1/{})",
    "msqrt": "√{}",
}
_SHAPES |= dict.fromkeys(("msubsup", "munderover"), "{}_{}^{} ")
_ONE_TERM = re.compile(r"[\d.]+|[^\W\d]+|.|\([^()]*\)")
_SPOKEN = re.compile(r"(?<![\\{\w])[A-Za-z]{4,}")  # as in "x squared", which is no LaTeX


def formula_in(node: LexborNode) -> str | None:
    """Marked, for `written`. None if the element is no formula."""
    if node.tag in MATH_TAGS:
        source = mathml_latex(node)
        return UNREADABLE if source is None else formula(source, display=attribute(node, "display") == "block")
    if node.tag == "script":
        return formula(node.text(), display="display" in attribute(node, "type"))
    if node.tag not in ("img", "span", "div") or not re.search(_FORMULA_CLASS, attribute(node, "class")):
        return None
    text = (attribute(node, "alt") if node.tag == "img" else node.text()).strip()
    if styled := _STYLED.fullmatch(text):
        return formula(styled[1], display="-display" in attribute(node, "class"))
    if delimited := _DELIMITED.fullmatch(text):
        return formula(next(filter(None, delimited.groups())), display=bool(delimited[2] or delimited[3]))
    if node.tag == "img":
        return formula(text) if text and ("\\" in text or not _SPOKEN.search(text)) else UNREADABLE
    return None


def with_typed_formulas(text: str, *, dollars: bool = False) -> str:
    """Marks the LaTeX that a page leaves in its text, for a script such as MathJax to set."""
    if dollars:
        return _TYPED_FREELY.sub(
            lambda found: formula(next(filter(None, found.groups())), display=not (found[1] or found[2])), text
        )
    if "\\" not in text and "$$" not in text:
        return text
    return _TYPED.sub(lambda found: formula(found[1] or found[2] or found[3], display=not found[1]), text)


def counted_as(node: LexborNode, depth: int = 100) -> str:
    """A formula on one line. Only its length is used, for `ParsedBlock.size`, and so it must stay as it is."""
    tag = (node.tag or "").rpartition(":")[2]
    if tag.startswith("annotation") or tag == "img":
        return attribute(node, "alt") * bool(re.search(_FORMULA_CLASS, attribute(node, "class")))
    parts = [counted_as(child, depth - 1) for child in node.iter() if child.is_element_node] if depth else []
    if not parts:
        return re.sub("[\u2061-\u2064]", " ", node.text().strip())
    parts = ["".join(parts)] if tag == "msqrt" else parts
    if (shape := _SHAPES.get(tag, "")).count("{") == len(parts):
        return shape.format(*(part if _ONE_TERM.fullmatch(part) else f"({part})" for part in parts))
    return ", ".join(parts) if tag in ("mtr", "mtable") else "".join(parts)
