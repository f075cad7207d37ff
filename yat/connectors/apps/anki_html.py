"""Markdown as the HTML of an Anki field. Emphasis, lists, code and formulas show; nothing is fetched, played or run."""

import html
import re
from collections.abc import Sequence

from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from yat.text.cleaning import clean
from yat.text.formulas.spans import DOLLARS
from yat.text.markdown import markdown_parser, tokens_to_show

# Anki acts on [sound:…], [latex], [$], {{…}} and MathJax's \( in a field, as a browser does on a tag.
_ACTIVE = re.compile(r"[\[{\\]")
_FORMULA = re.compile(DOLLARS)
_LOADS = re.compile(r"\\(?:href|url|require|style|class|cssId|unicode)\b")
# A question's gap, __init__, 2*3*4, the >>> of a listing and the \d of a pattern are no markup.
_LITERAL = re.compile(r"_{2,}|(?<=[^\W_])\*+(?=[^\W_])|(?<=\d)\*+(?=\()|\\(?![*_`#$])\\?")


def as_html(markdown: str, *, is_key: bool = False) -> str:
    """With `is_key` the text is a few words or some code, in which a leading `#` or `-` is no markup."""
    parser = markdown_parser(html=False)
    parser.disable(["autolink", "reference", "lheading", "hr", "entity"])
    parser.validateLink = lambda url: url.startswith(("http://", "https://"))  # type: ignore[method-assign]
    parser.inline.ruler.before("escape", "literal", _read_literal)
    if ">>>" in markdown:
        parser.disable("blockquote")
    tokens = parser.parseInline(clean(markdown)) if is_key else tokens_to_show(parser, clean(markdown))
    is_one_paragraph = len(tokens) == 3 and tokens[0].type == "paragraph_open"
    return _rendered(tokens[1:2] if is_one_paragraph else tokens)


def as_text(text: str) -> str:
    return _ACTIVE.sub(lambda found: f"&#{ord(found[0])};", html.escape(clean(text))).replace("\n", "<br>")


def _read_literal(state: StateInline, silent: bool) -> bool:
    found = _FORMULA.match(state.src, state.pos, state.posMax) or _LITERAL.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("written", "", 0).content = _formula(found) if found.lastgroup else as_text(found[0])
        state.pos = found.end()
    return bool(found)


def _formula(found: re.Match[str]) -> str:
    if _LOADS.search(found[0]):
        return as_text(found[0])
    tex = as_text(" ".join(found[found.lastgroup or 0].split()))
    return rf"\[{tex}\]" if found.lastgroup == "display" else rf"\({tex}\)"


def _rendered(tokens: Sequence[Token]) -> str:
    parts, address = [], ""
    for token in tokens:
        if token.type == "link_open":
            address = str(token.attrs["href"])
        elif token.type == "link_close":
            parts.append(as_text(f" ({address})"))
        elif not token.hidden:
            parts.append(_token(token))
    return "".join(parts)


def _token(token: Token) -> str:
    match token.type:
        case "inline" | "image":
            return _rendered(token.children or [])
        case "written":
            return token.content
        case "fence" | "code_block":
            return f"<pre><code>{as_text(token.content.rstrip())}</code></pre>"
        case "code_inline":
            return f"<code>{as_text(token.content)}</code>"
        case "softbreak" | "hardbreak":
            return "<br>"
    if not token.nesting:
        return as_text(token.content)
    start = f' start="{int(token.attrs["start"])}"' if "start" in token.attrs else ""
    return f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}{start}>"
