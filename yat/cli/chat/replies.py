"""Lays out a model's reply, which is Markdown with formulas, for the terminal."""

from rich.markdown import Markdown

from yat.text.cleaning import clean
from yat.text.formulas.markdown_rules import with_maths
from yat.text.formulas.readable import in_unicode
from yat.text.markdown import markdown_parser, tokens_to_show


def laid_out(text: str) -> Markdown:
    markdown = Markdown("", hyperlinks=False, code_theme="ansi_light")
    # With HTML on, rich would swallow `vector<int>`. Entities are decoded by the parser, so clean what it gives.
    markdown.parsed = tokens_to_show(with_maths(markdown_parser(html=False)), clean(text))
    for token in markdown.parsed:
        if token.type == "math_block":
            token.type, token.tag, token.content = (
                "code_block",
                "code",
                in_unicode(token.content.strip()) or token.content,
            )
        for child in token.children or ():
            if child.type == "math_inline":
                child.type, child.content = "text", in_unicode(child.content) or f"${child.content}$"
            child.content = clean(child.content)
    return markdown
