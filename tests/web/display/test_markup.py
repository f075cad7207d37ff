"""Whatever is typed, the page gets only our own tags, and Streamlit's Markdown finds nothing but formulas."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from yat.web.display import markup

PIECES = [
    *"<>![]()$`*_\\&\"'\n :|-#",
    "\n\n",
    "```",
    "$$",
    "\\(",
    "\\)",
    "img",
    "<img src=x onerror=y>",
    "![a](b)",
    "a",
]
TYPED = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
OURS = {"html", "head", "body", "div", "p", "br", "hr", "em", "strong", "s", "code", "pre", "blockquote", "h3", "h4"}
OURS |= {"ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"}


def nodes_of(html):
    return list(LexborHTMLParser(html).root.traverse())


@given(TYPED)
def test_text_comes_out_as_it_went_in(typed):
    (node,) = LexborHTMLParser(markup.tag("div", typed, title=f"a{typed}")).css("div")
    assert (node.text(), node.attributes, node.css("div *")) == (typed, {"title": f"a{typed}"}, [])


@given(TYPED, st.sampled_from([markup.markdown, markup.with_maths]))
def test_no_tag_or_attribute_gets_in_even_if_a_formula_is_not_taken_for_one(typed, render):
    as_streamlit_reads_it = MarkdownIt("commonmark").render(markup.tag("div", render(typed)))
    for node in nodes_of(as_streamlit_reads_it):
        assert node.tag in OURS and set(node.attributes) <= {"class", "start"}


@pytest.mark.parametrize("words", ["from $5 to $10", "cd $HOME/$USER", "$(date) and $(pwd)", "a $ b $ c", "${a}${b}"])
def test_prices_and_shell_variables_are_no_formulas(words):
    assert not markup.with_maths(words).has_maths and not markup.markdown(words).has_maths


@pytest.mark.parametrize("words", ["so $a_1 * b_2$.", "$$\nx^2\n$$", r"so \(x\)", r"\[ x \]"])
def test_a_reply_may_write_a_formula_in_any_usual_way_but_not_in_code(words):
    assert markup.markdown(words).has_maths
    assert not markup.markdown(f"```\n{words}\n```").has_maths
