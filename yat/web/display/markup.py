"""Turns text into HTML in which it stays text, but for its formulas."""

import re
from collections.abc import Callable, Iterable, Sequence

from markdown_it.token import Token
from markupsafe import Markup, escape

from yat.text.cleaning import clean
from yat.text.formulas.markdown_rules import with_maths as reading_maths
from yat.text.formulas.spans import latex_of, pieces_of
from yat.text.markdown import markdown_parser, tokens_to_show
from yat.web.display.mathml import typeset

Words = Callable[[str], Markup]  # writes the text between the formulas


def text(value: object) -> Markup:
    return value if isinstance(value, Markup) else escape(clean(str(value)))


def join(parts: Iterable[object]) -> Markup:
    return Markup().join(text(part) for part in parts if part is not None)


def tag(element: str, /, *parts: object, **attributes: object) -> Markup:
    """`element` may carry classes, as in `p.note`. A part or an attribute that is None is left out."""
    name, *classes = element.split(".")
    named = {"class": " ".join(classes) or None} | attributes
    given = (Markup(' {}="{}"').format(key.replace("_", "-"), text(v)) for key, v in named.items() if v is not None)
    opening = Markup("<{}{}>").format(name, join(given))
    return opening if name == "img" else opening + join(parts) + Markup("</{}>").format(name)


def table(rows: Iterable[Sequence[object]], header: Sequence[object] = ()) -> Markup:
    titles = (tag("th" if title else "td", title) for title in header)
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return tag("div.table", tag("table", tag("thead", tag("tr", *titles)) if header else None, body), tabindex=0)


def sentence(words: str, writing: Words = text) -> Markup:
    """One of yat's own messages, whose `commands` are set as code."""
    return join(tag("code", part) if place % 2 else writing(part) for place, part in enumerate(words.split("`")))


def with_maths(words: str, writing: Words = text) -> Markup:
    """Plain text, but for its formulas between dollar signs."""
    return join(
        writing(piece) if isinstance(piece, str) else typeset(latex_of(piece), is_display=bool(piece["display"]))
        for piece in pieces_of(words)
    )


def code(source: str, language: str = "") -> Markup:
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    source = clean(source).rstrip("\n")
    try:
        lexer = get_lexer_by_name(language, stripnl=False) if re.fullmatch(r"[a-z+#-]{1,20}", language) else None
    except ClassNotFound:
        lexer = None
    coloured = Markup(highlight(source, lexer, HtmlFormatter(nowrap=True))) if lexer else source
    return tag("pre", tag("code", coloured), tabindex=0)


def markdown(source: str, writing: Words = text, *, maths: bool = True) -> Markup:
    """Tags, links and images are shown as they were typed."""
    parser = markdown_parser(html=False)
    parser.disable(["link", "image", "autolink", "reference", "lheading"])
    return _rendered(tokens_to_show(reading_maths(parser) if maths else parser, clean(source)), writing)


def _rendered(tokens: Sequence[Token], writing: Words) -> Markup:
    return join(_token(token, writing) for token in tokens if not token.hidden)


def _token(token: Token, writing: Words) -> Markup:
    match token.type:
        case "inline":
            return _rendered(token.children or [], writing)
        case "math_inline" | "math_block":
            return typeset(token.content, is_display=token.markup != "$")
        case "fence" | "code_block":
            return code(token.content, token.info.strip().lower())
        case "code_inline":
            return tag("code", token.content)
        case "softbreak" | "hardbreak":
            return Markup("<br>")
        case "table_open":
            return Markup('<div class="table" tabindex="0"><table>')
        case "table_close":
            return Markup("</table></div>")
        case "text":
            return writing(token.content)
    start = Markup(' start="{}"').format(token.attrs["start"]) if "start" in token.attrs else ""
    element = ("h3" if token.tag in ("h1", "h2") else "h4") if token.type.startswith("heading") else token.tag
    return Markup("</{}>").format(element) if token.nesting < 0 else Markup("<{}{}>").format(element, start)
