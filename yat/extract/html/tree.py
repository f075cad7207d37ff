"""Parses HTML, within a limit on its depth."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from yat.errors import YatError

MAX_DEPTH = 5000  # the parser's time grows with the square of the depth

_EMPTY_TAGS = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
_SELF_CLOSING = re.compile(rf"<(?!(?:{_EMPTY_TAGS})\b)([a-zA-Z][\w:-]*+)([^<>]*)/>".encode())
_NESTING_TAG = re.compile(
    rf"<(/?)(?!(?:{_EMPTY_TAGS}|a|p|li|d[dt]|t[dhr]|option|path)\b)([a-z][\w:-]*+)[^<>]*(?<!/)>".encode(), re.I
)


def parse_html(markup: bytes, *, declared_charset: bool = False, xhtml: bool = False) -> LexborHTMLParser:
    """Raises UnicodeError where the bytes are not what they claim to be, which is UTF-8 unless they say otherwise."""
    _check_depth(markup)
    # To an HTML parser, `<title/>` would open a title that never ends.
    markup = _SELF_CLOSING.sub(rb"<\1\2></\1>", markup) if xhtml else markup
    tree = LexborHTMLParser(markup, encoding=declared_charset)
    text = tree.raw_html.decode()
    if "\0" in text or text.count("\ufffd") > markup.count("\ufffd".encode()):
        raise UnicodeError
    return tree


def attribute(node: LexborNode, name: str) -> str:
    return node.attrs.sget(name, "")


def text_size(node: LexborNode) -> int:
    return len(node.text(strip=True)) - sum(len(script.text(strip=True)) for script in node.css("script, style"))


def _check_depth(markup: bytes) -> None:
    still_open: Counter[bytes] = Counter()
    depth = 0
    for tag in _NESTING_TAG.finditer(markup):
        name = tag[2].lower()
        step = -min(1, still_open[name]) if tag[1] else 1
        still_open[name] += step
        depth += step
        if depth > MAX_DEPTH:
            raise YatError(
                f"its markup is nested over the limit of {MAX_DEPTH:,} levels. Print it to PDF and add that."
            )
