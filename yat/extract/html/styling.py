"""Works out from a page's style sheets what a reader sees: what is hidden, bold, raised or on a line of its own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal

from selectolax.lexbor import LexborHTMLParser

from yat.extract.html.tree import attribute

# Furniture is left out as hidden text is, but still counts where a page is cut into locations.
Effect = Literal[
    "hidden", "furniture", "bold", "raised", "lowered", "symbols", "own line", "a", "A", "i", "I", "unmarked"
]
Sheet = dict[Effect, list[str]]  # the selectors that have each effect
Styling = dict[int, set[Effect]]  # by the node's `mem_id`

_DECLARATIONS: dict[Effect, str] = {
    "hidden": r"display\s*:\s*none|visibility\s*:\s*hidden|(?:left|text-indent)\s*:\s*-\d{4}",
    "bold": r"font-weight\s*:\s*(?:bold|[6-9]00)",
    "raised": r"vertical-align\s*:\s*super",
    "lowered": r"vertical-align\s*:\s*sub",
    "symbols": r"font-family\s*:\s*[\"']?symbol\b",
    "own line": r"display\s*:\s*block",
    # The marks of a list, named as in the `type` of <ol>.
    "a": r"list-style(?:-type)?\s*:\s*lower-(?:alpha|latin)",
    "A": r"list-style(?:-type)?\s*:\s*upper-(?:alpha|latin)",
    "i": r"list-style(?:-type)?\s*:\s*lower-roman",
    "I": r"list-style(?:-type)?\s*:\s*upper-roman",
    "unmarked": r"list-style(?:-type)?\s*:\s*none",
}
STYLES: dict[Effect, str] = {  # a declaration that has each effect
    "bold": "font-weight:bold",
    "raised": "vertical-align:super",
    "lowered": "vertical-align:sub",
    "symbols": "font-family:symbol",
    "own line": "display:block",
    "a": "list-style:lower-alpha",
    "A": "list-style:upper-alpha",
    "i": "list-style:lower-roman",
    "I": "list-style:upper-roman",
    "unmarked": "list-style:none",
}
_EFFECTS = {effect: re.compile(rf"(?<![\w-])(?:{pattern})", re.IGNORECASE) for effect, pattern in _DECLARATIONS.items()}
_ZERO_STYLE = re.compile(r"(?<![\w-])(?:font-size|opacity)\s*:\s*0(?:px|pt|em|%)?\s*(?:[;!]|$)", re.IGNORECASE)
_PLAIN_SELECTOR = re.compile(r"(?:[a-z]+\d?)?[.#][a-zA-Z_][\w-]*", re.ASCII)
_STEP = r"""(?=\S)(?:[a-z]+\d?)?(?:[.#][a-zA-Z_][\w-]*|\[[a-z][a-z-]*=(?:[a-z][\w-]*|"[\w -]+")\])*+"""
_SELECTOR = re.compile(rf"{_STEP}(?<![>\s])(?:(?: ?> ?| ){_STEP}(?<![>\s]))*", re.ASCII)
_NEVER_READ = (
    "script:not([type^='math/tex']), style, noscript, template, iframe, object, canvas, audio, video, rt, rp,"
    " del, s, strike,"
    "button, select, textarea, dialog, .headerlink, .linenos, .lineno, .line-numbers-rows, td.gutter, .MathJax_Preview"
)
# An open banner puts aria-hidden on all the text behind it, so that counts only on small things.
_HIDDEN = (
    "[hidden]:not([hidden=until-found]), [aria-hidden=true]:is(span, i, a, p, math), .sr-only, .visually-hidden,"
    ".screen-reader-text"
)


def read_sheet(css: str) -> Sheet:
    found = defaultdict[Effect, dict[str, None]](dict)
    for selectors, declarations, depth in _rules(css):
        # Rules under `@media` depend on the screen.
        for effect in [effect for effect, pattern in _EFFECTS.items() if depth == 1 and pattern.search(declarations)]:
            allowed = _PLAIN_SELECTOR if effect == "hidden" else _SELECTOR
            found[effect] |= dict.fromkeys(filter(allowed.fullmatch, map(str.strip, selectors.split(","))))
        if re.search(r"display\s*:(?!\s*none)|visibility\s*:\s*visible", declarations):  # as `.tab.open` undoes `.tab`
            for name in re.findall(r"[.#][\w-]+", selectors):
                found["hidden"].pop(name, None)
    return {effect: list(selectors) for effect, selectors in found.items() if selectors}


def _rules(css: str) -> Iterator[tuple[str, str, int]]:
    depth, selectors = 0, ""
    for text, brace in re.findall(r"([^{}]*)([{}]|$)", re.sub(r"/\*.*?(?:\*/|$)", "", css, flags=re.DOTALL)):
        if brace == "{":
            depth, selectors = depth + 1, text.rpartition(";")[2]
        elif brace:
            yield selectors, text, depth
            depth, selectors = max(0, depth - 1), ""


def styling_of(tree: LexborHTMLParser, sheets: Iterable[Sheet] = ()) -> Styling:
    """`sheets` are those outside the page."""
    own = read_sheet("".join(style.text() for style in tree.css("style:not([media=print])")))
    always: Sheet = {"hidden": [_NEVER_READ, _HIDDEN], "symbols": ["font[face=symbol i]"]}
    styling = defaultdict[int, set[Effect]](set)
    for effect, selectors in (item for sheet in (always, own, *sheets) for item in sheet.items()):
        for node in tree.css(", ".join(selectors)):
            styling[node.mem_id].add(effect)
    for node in tree.css("body [style]"):
        style = attribute(node, "style")
        styling[node.mem_id] |= {effect for effect, pattern in _EFFECTS.items() if pattern.search(style)}
        if _ZERO_STYLE.search(style) and "trans" not in style:  # it does not fade in, by a transform or a transition
            styling[node.mem_id].add("hidden")
    return dict(styling)
