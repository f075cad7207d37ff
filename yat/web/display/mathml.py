"""Typesets LaTeX as MathML, which browsers draw themselves. Only the elements and attributes of a formula pass."""

import re
from functools import lru_cache
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

from yat.text.formulas.readable import readable

_ELEMENTS = frozenset(
    "mrow mi mn mo ms mtext mspace mfrac msqrt mroot mstyle mpadded mphantom menclose msub msup msubsup "  # noqa: SIM905
    "munder mover munderover mtable mtr mtd".split()
)
_ATTRIBUTES = frozenset(
    "accent accentunder columnalign displaystyle fence form largeop linethickness mathvariant movablelimits "  # noqa: SIM905
    "notation separator stretchy".split()
)
_LENGTHS = frozenset(("width", "lspace", "rspace", "minsize", "maxsize"))
_SHORT = re.compile(r"-?(?:\d|\d?\.\d+)(?:em|ex|pt|px)?")  # so that no formula covers the page
_ON_BROKEN_LATEX = (AttributeError, LookupError, RuntimeError, StopIteration, TypeError, ValueError)
_BEFORE_A_SIGN = frozenset("=<>≤≥≈≠([{,×·⋅/")
_NO_BREAK = "\xa0"


@lru_cache(maxsize=4096)
def typeset(latex: str, *, is_display: bool = False) -> Markup:
    from latex2mathml import exceptions  # the server starts without its table of symbols
    from latex2mathml.converter import convert_to_element

    own = [one for one in vars(exceptions).values() if isinstance(one, type) and issubclass(one, Exception)]
    errors: tuple[type[Exception], ...] = (*own, *_ON_BROKEN_LATEX)  # its own have no common class
    try:
        inner = Markup().join(map(_written, convert_to_element(latex, display="block" if is_display else "inline")))
    except errors:
        return Markup('<span class="formula">{}</span>').format(readable(f"${latex}$"))
    return Markup('<math display="{}">{}</math>').format("block" if is_display else "inline", inner)


def _with_signs(row: Element) -> Element:
    """TeX sets a minus close to its number after an equals sign or a bracket, and a browser has to be told."""
    for before, sign in pairwise(row if row.tag == "mrow" else ()):
        follows = unescape(before.text or "") if before.tag == "mo" else ""
        if sign.tag == "mo" and unescape(sign.text or "") in ("−", "+", "±") and follows in _BEFORE_A_SIGN:
            sign.set("form", "prefix")
    return row


def _written(element: Element) -> Markup:
    name, words = element.tag if element.tag in _ELEMENTS else "mrow", unescape(element.text or "")
    attributes = Markup().join(
        Markup(' {}="{}"').format(key, value)
        for key, value in element.attrib.items()
        if key in _ATTRIBUTES or (key in _LENGTHS and _SHORT.fullmatch(value))
    )
    if name == "mi" and len(words) > 1 and words.isalpha():  # a function's name, which TeX sets off by thin spaces
        return Markup('<mo lspace="0.17em" rspace="0.17em">{}</mo>').format(words)
    if name == "mo" and words == "/":
        return Markup('<mo lspace="0" rspace="0" stretchy="false">/</mo>')
    inner = escape(words.replace(" ", _NO_BREAK)) + Markup().join(map(_written, _with_signs(element)))
    return Markup("<{0}{1}>{2}</{0}>").format(name, attributes, inner)
