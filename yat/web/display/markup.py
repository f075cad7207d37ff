"""Turns text into HTML in which it stays text. Nothing else in the app writes a tag around what it was given."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from string import punctuation

from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from yat.text.cleaning import clean
from yat.text.formulas.readable import readable
from yat.text.formulas.spans import DOLLARS, pieces_of
from yat.text.markdown import markdown_parser, tokens_to_show

_IN_REPLY = re.compile(rf"{DOLLARS}|\\\[(?P<wide>(?s:.{{1,2000}}?))\\\]|\\\((?P<narrow>.{{1,500}}?)\\\)")
# Harmless in TeX, and no tag, image or link should Streamlit not take it for TeX.
_TEX = {"<": r"\lt ", ">": r"\gt ", "[": "{}[", "$": "", "`": "'"}
_BRACKET = re.compile(r"[<>$`]|(?<=[!\]])\[")
_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in punctuation + "\n\t"}


class Html(str):
    """Markup that this module made. Any other string is text."""

    __slots__ = ()

    @property
    def has_maths(self) -> bool:
        return "\n\n" in self  # text never brings a line break of its own


def text(value: object) -> Html:
    """Marks become entities too, since a formula makes Streamlit read the paragraph around it as Markdown."""
    return value if isinstance(value, Html) else Html(clean(str(value)).translate(_ENTITIES))


def join(parts: Iterable[object]) -> Html:
    return Html("".join(text(part) for part in parts if part is not None))


def tag(name: str, *parts: object, **attributes: str) -> Html:
    """`name` may carry classes, as in `p.note`. A part that is None is left out."""
    element, *classes = name.split(".")
    named = {"class": " ".join(classes)} | attributes
    written = "".join(f' {key.replace("_", "-")}="{text(value)}"' for key, value in named.items() if value)
    return Html(f"<{element}{written}>{join(parts)}</{element}>")


def table(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> Html:
    head = tag("thead", tag("tr", *(tag("th", title) for title in header))) if header else None
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("div.table", tag("table", head, tag("tbody", *body)))


def picture(data_url: str, alt: str) -> Html:
    return Html(f'<img src="{escape(data_url)}" alt="{text(alt)}">')


def sentence(words: str) -> Html:
    """One of yat's own messages, whose `commands` are set as code."""
    return join(tag("code", part) if place % 2 else part for place, part in enumerate(words.split("`")))


def label(words: str) -> str:
    """For a button or an expander, which Streamlit reads as Markdown."""
    return text(" ".join(readable(words).split()))


def with_maths(words: str) -> Html:
    """Plain text, but for its formulas between dollar signs."""
    parts = [piece if isinstance(piece, str) else _formula(piece) for piece in pieces_of(words)]
    return _for_streamlit(join(parts)) if len(parts) > 1 else text(parts[0])


def code(source: str, language: str = "") -> Html:
    is_known = re.fullmatch(r"[a-z+#-]{1,20}", language) and language != "mermaid"  # which would be drawn unchecked
    return tag("pre", tag(f"code.language-{language if is_known else 'text'}", source.rstrip("\n")))


def markdown(source: str, *, maths: bool = True) -> Html:
    """Tags, links and images are shown as they were typed."""
    parser = markdown_parser(html=False)
    parser.disable(["link", "image", "autolink", "reference", "lheading"])
    if maths:
        parser.inline.ruler.before("escape", "maths", _read_formula)
    return _rendered(tokens_to_show(parser, clean(source)))


def _read_formula(state: StateInline, silent: bool) -> bool:
    found = _IN_REPLY.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("maths", "", 0).content = _formula(found)
        state.pos = found.end()
    return bool(found)


def _formula(found: re.Match[str]) -> Html:
    source = clean(found[found.lastgroup or 0]).replace(r"\$", r"\char36 ")
    tex = _BRACKET.sub(lambda mark: _TEX[mark[0]], " ".join(source.split()))
    tex = tex.replace("](", "]{}(") + "{}"
    return Html(f"\n\n$$\n{tex}\n$$\n\n" if found.lastgroup in ("display", "wide") else f"${tex}$")


def _for_streamlit(inline: Html) -> Html:
    """Streamlit sets mathematics only where it reads Markdown, which it takes up again after an empty line."""
    return Html(f"\n\n{inline}\n\n")


def _rendered(tokens: Sequence[Token]) -> Html:
    return join(_token(token) for token in tokens if not token.hidden)


def _token(token: Token) -> object:
    match token.type:
        case "inline":
            inline = _rendered(token.children or [])
            return _for_streamlit(inline) if any(child.type == "maths" for child in token.children or []) else inline
        case "maths":
            return Html(token.content)
        case "fence" | "code_block":
            return code(token.content, token.info.strip().lower())
        case "code_inline":
            return tag("code", token.content)
        case "softbreak" | "hardbreak":
            return Html("<br>")
        case "text":
            return token.content
    start = f' start="{escape(str(token.attrs["start"]))}"' if "start" in token.attrs else ""
    element = ("h3" if token.tag in ("h1", "h2") else "h4") if token.type.startswith("heading") else token.tag
    return Html(f"</{element}>" if token.nesting < 0 else f"<{element}{start}>")
