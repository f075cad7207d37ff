"""Turns one side of an Anki card, which is HTML, into plain text with formulas, and finds its pictures and sounds."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from yat.extract.html.blocks import BLOCK_TAGS
from yat.extract.html.tree import attribute, parse_html
from yat.extract.maths.marks import ENDS_SCRIPT, LOWERS, RAISES, formula, unmarked, written
from yat.text.cleaning import clean

_SOUND = re.compile(r"\[sound:[^\[\]\n]{0,500}\]|\[anki:tts(?:(?!\[anki:tts).){0,5000}?\[/anki:tts\]", re.DOTALL)
_EDGES = {
    "inline": (r"\(", r"\)"),
    "display": (r"\[", r"\]"),
    "old": ("[$]", "[/$]"),
    "old_display": ("[$$]", "[/$$]"),
    "latex": ("[latex]", "[/latex]"),
}
# A search ends at the next opening, or a text full of them would take the square of its length. `\\` is a line break.
_MATHS = re.compile(
    "|".join(
        rf"(?<!\\){re.escape(opens)}"
        rf"(?P<{name}>(?:\\\\|(?!{re.escape(opens)}|{re.escape(ends)}).){{1,4000}}+){re.escape(ends)}"
        for name, (opens, ends) in _EDGES.items()
    ),
    re.DOTALL | re.IGNORECASE,
)
_MATHS_IN_LATEX = re.compile(
    r"\$\$?([^$]+)\$\$?|\\[(\[](.+?)\\[)\]]|\\begin\{(?:displaymath|math|equation\*?)\}(.+?)\\end\{\w+\*?\}", re.DOTALL
)
_UNSHOWN = {"script", "style", "template", "button", "svg", "canvas", "rp", "input", "head", "audio", "video", "object"}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_INDENT, _BACKSLASH = "\ufdd8", "\ufdd9"  # stand in for a listing's own, which are no layout and no formula
_AROUND = {
    "sup": (RAISES, ENDS_SCRIPT),
    "sub": (LOWERS, ENDS_SCRIPT),
    "rt": (" (", ")"),
    "anki-mathjax": (r"\(", r"\)"),
}


class Side(NamedTuple):
    text: str
    pictures: tuple[str, ...] = ()  # their addresses
    has_sound: bool = False

    @property
    def is_shown(self) -> bool:
        return bool(self.text or self.pictures)


def side_of(html: str, hidden: str = "") -> Side:
    """`hidden` is a CSS selector of what the card's style sheet does not show."""
    html, sounds = _SOUND.subn("", clean(html))
    if "<" not in html and "&" not in html:
        return Side(plain_side(" ".join(html.split())), has_sound=bool(sounds))
    tree = parse_html(html.encode())
    unshown = {node.mem_id for node in tree.css(hidden)} if hidden else set()
    pieces, pictures = list[str](), list[str]()
    waiting: list[str | tuple[LexborNode, bool]] = [(tree.body, False)] if tree.body else []
    while waiting:  # a sloppy card nests deeper than Python recurses
        if isinstance(item := waiting.pop(), str):
            pieces.append(item)
            continue
        node, is_code = item
        if node.is_text_node:
            pieces.append(
                _as_code(node.text_content or "") if is_code else re.sub(r"\s+", " ", node.text_content or "")
            )
        elif node.is_element_node and node.mem_id not in unshown and _is_shown(node):
            pictures += [attribute(node, "src")] * (node.tag == "img" and bool(attribute(node, "src")))
            before, after = _around(node)
            is_code = is_code or node.tag in ("pre", "code")
            waiting += [after, *reversed([(child, is_code) for child in node.iter(include_text=True)]), before]
    has_sound = bool(sounds) or "<audio" in html or "<video" in html
    return Side(plain_side("".join(pieces)), tuple(dict.fromkeys(pictures)), has_sound)


def plain_side(text: str) -> str:
    """With Anki's ways of writing a formula turned into dollar signs, and with no empty line."""
    marked = _MATHS.sub(_formula, clean(text).replace("\u200b", "")) if "\\" in text or "[" in text else clean(text)
    lines = (
        " ".join(line.split()).removesuffix(" |") for line in written(marked.replace(_BACKSLASH, "\\")).split("\n")
    )
    return "\n".join(line.replace(_INDENT, " ").rstrip() for line in lines if line.strip(_INDENT)).strip()


def _is_shown(node: LexborNode) -> bool:
    return node.tag not in _UNSHOWN and "hidden" not in node.attributes and not _HIDDEN.search(attribute(node, "style"))


def _as_code(text: str) -> str:
    return re.sub(r"(?m)^[ \t\xa0]+", lambda found: _INDENT * len(found[0].expandtabs(4)), text).replace(
        "\\", _BACKSLASH
    )


def _around(node: LexborNode) -> tuple[str, str]:
    if node.tag == "li":
        return "\n- ", "\n"
    if node.tag in ("td", "th"):
        return " ", " |"
    return ("\n", "\n") if node.tag == "br" or node.tag in BLOCK_TAGS else _AROUND.get(node.tag or "", ("", ""))


def _formula(found: re.Match[str]) -> str:
    source = unmarked(found[found.lastgroup or 0])
    if found.lastgroup != "latex":
        return formula(source, display=found.lastgroup in ("display", "old_display"))
    # This one is running text to LaTeX, though many write a bare formula in it.
    text, count = _MATHS_IN_LATEX.subn(lambda inner: formula(inner[inner.lastindex or 0]), source)
    return text if count or not re.search(r"[\\^_]", source) else formula(source)
