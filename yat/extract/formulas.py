"""Writes a formula of MathML or of Office on one line, so that x squared does not become x2."""

import re
from collections.abc import Sequence

EXPONENT = r"[-−+]?\d+|[a-z]"  # of raised text, as opposed to the end of "2nd"

# By element. The numbers are the places of its children.
_MATHML = {
    "mfrac": "({0}/{1})",
    "msup": "{0}^{1}",
    "msub": "{0}_{1}",
    "msubsup": "{0}_{1}^{2} ",
    "munder": "{0}_{1} ",
    "munderover": "{0}_{1}^{2} ",
    "mroot": "{0}^(1/{1})",
}
_OFFICE_MARKS = {"sup": "^", "sub": "_", "den": "/", "lim": "_", "num": ""}
_ATOM = re.compile(r"[\d.]+|[^\W\d]+|.|\([^()]*\)")


def mathml_text(tag: str, children: Sequence[str]) -> str:
    template = _MATHML.get(tag, "")
    if template and template.count("{") == len(children):
        return template.format(*map(_grouped, children))
    if tag == "msqrt":
        return "√" + _grouped("".join(children))
    return {"mtr": ", ", "mtable": "; "}.get(tag, "").join(children)


def office_text(tag: str, children: Sequence[tuple[str, str]], signs: dict[str, str]) -> str:
    """`children` are tags with their text; `signs` are the brackets or the operator that the element names."""
    texts = [text for _, text in children if text]
    joined = "".join(texts)
    if tag in _OFFICE_MARKS:
        return _OFFICE_MARKS[tag] + _grouped(joined) if joined else ""
    if tag == "d":
        return signs.get("begChr", "(") + signs.get("sepChr", "|").join(texts) + signs.get("endChr", ")")
    if tag == "f":
        return f"({joined})"
    named = dict(children)
    if tag == "rad":
        base = _grouped(named.get("e", ""))
        return f"{base}^(1/{named['deg']})" if named.get("deg") else f"√{base}"
    if tag == "nary":
        return f"{signs.get('chr', '∫')}{named.get('sub', '')}{named.get('sup', '')} {named.get('e', '')}"
    return {"mr": ", ", "m": "; ", "eqArr": "; ", "func": " "}.get(tag, "").join(texts)


def _grouped(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text})"
