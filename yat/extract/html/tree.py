"""Parses HTML, and takes out of it what a reader would never see."""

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
_NEVER_READ = (
    "script:not([type^='math/tex']), style, noscript, template, iframe, object, canvas, audio, video, rt, rp, del,"
    "button, select, textarea, dialog, .headerlink, .linenos, .lineno, .line-numbers-rows, td.gutter, .MathJax_Preview"
)
# An open banner puts aria-hidden on all the text behind it, so that counts only on small things.
_HIDDEN = (
    "[hidden]:not([hidden=until-found]), [aria-hidden=true]:is(span, i, a, p, math), .sr-only, .visually-hidden,"
    ".screen-reader-text"
)
_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|(?:left|text-indent)\s*:\s*-\d{4})", re.IGNORECASE
)
_ZERO_STYLE = re.compile(r"(?<![\w-])(?:font-size|opacity)\s*:\s*0(?:px|pt|em|%)?\s*(?:[;!]|$)", re.IGNORECASE)
_PLAIN_SELECTOR = re.compile(r"(?:[a-z]+\d?)?[.#][a-zA-Z_][\w-]*", re.ASCII)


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


def hiding_selectors(css: str) -> list[str]:
    """The classes and ids that a style sheet hides outright. Rules under `@media` depend on the screen."""
    hidden: dict[str, bool] = {}
    depth, selectors = 0, ""
    for text, brace in re.findall(r"([^{}]*)([{}]|$)", re.sub(r"/\*.*?(?:\*/|$)", "", css, flags=re.DOTALL)):
        if brace == "{":
            depth, selectors = depth + 1, text.rpartition(";")[2]
        elif brace:
            if depth == 1 and _HIDING_STYLE.search(text):
                hidden |= dict.fromkeys(map(str.strip, selectors.split(",")), True)
            elif re.search(r"display\s*:(?!\s*none)|visibility\s*:\s*visible", text):  # as `.tab.open` undoes `.tab`
                hidden |= dict.fromkeys(re.findall(r"[.#][\w-]+", selectors), False)
            depth, selectors = max(0, depth - 1), ""
    return [selector for selector, hides in hidden.items() if hides and _PLAIN_SELECTOR.fullmatch(selector)]


def unseen(tree: LexborHTMLParser, selectors: list[str]) -> list[LexborNode]:
    """`selectors` come from style sheets outside the page."""
    own = hiding_selectors("".join(style.text() for style in tree.css("style:not([media=print])")))
    styled = [node for node in tree.css("body [style]") if _hides(attribute(node, "style"))]
    return styled + tree.css(", ".join([_NEVER_READ, _HIDDEN, *own, *selectors]))


def attribute(node: LexborNode, name: str) -> str:
    return node.attrs.sget(name, "")


def _hides(style: str) -> bool:
    fades_in = "trans" in style  # by a transform or a transition
    return bool(_HIDING_STYLE.search(style) or (_ZERO_STYLE.search(style) and not fades_in))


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
