"""Whatever is typed, the page gets only our own tags and attributes, and drawing it never fails."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.support.web import foreign_parts
from yat.web.display import markup
from yat.web.display.mathml import typeset

MARKDOWN = [*"<>![]()$`*_\\&\"'\n :|-#a", "\n\n", "```", "```html\n", "$$", "\\(", "\\)", "img", "![a](b)", "1. "]
MARKDOWN += ["|-|\n", "<img src=x onerror=y>", "<http://a>", "&lt;b&gt;", "</math>"]
LATEX = r"""{ } { } [ ] ^ _ & \\ x 1 ' " < > % # \frac \sqrt \text \left( \right) \left \begin{matrix} \end{matrix}
\begin{array} {c|c} \href{javascript:a} \style{color:red} \class{a} \color{red} \hspace{999em} \hspace{"onload="a}
\unicode{x3C} \operatorname \mathbb \fbox \not \over \limits \big \newcommand \def \a &#60;b&#62; &lt; <script>"""
TYPED = st.lists(st.sampled_from(MARKDOWN), max_size=30).map("".join)
FORMULAS = st.lists(st.sampled_from([*LATEX.split(), " "]), max_size=12).map("".join)


@given(TYPED)
def test_text_comes_out_as_it_went_in(typed):
    (node,) = LexborHTMLParser(markup.tag("div", typed, title=f"a{typed}")).css("div")
    assert (node.text(), node.attributes, node.css("div *")) == (typed, {"title": f"a{typed}"}, [])


@settings(max_examples=500)
@given(
    TYPED | st.text() | FORMULAS.map("so ${}$.".format),
    st.sampled_from([markup.markdown, markup.with_maths, markup.sentence, markup.code]),
)
def test_no_tag_or_attribute_gets_in(typed, render):
    assert foreign_parts(render(typed)) == []


@settings(max_examples=1000)
@given(FORMULAS | st.text(), st.booleans())
def test_none_gets_in_by_way_of_a_formula(latex, is_display):
    assert foreign_parts(typeset(latex, is_display=is_display)) == []


def test_a_formula_is_typeset_and_a_broken_one_is_shown_as_text():
    assert [node.tag for node in LexborHTMLParser(typeset(r"\frac{a}{b^2}")).css("mfrac, msup")] == ["mfrac", "msup"]
    assert "<math" not in (broken := typeset(r"\left( x <b>")) and "x" in broken


def test_no_formula_can_cover_the_page():
    assert "999" not in typeset(r"a \hspace{999em} b")


@pytest.mark.parametrize("words", ["from $5 to $10", "cd $HOME/$USER", "$(date) and $(pwd)", "a $ b $ c", "${a}${b}"])
def test_prices_and_shell_variables_are_no_formulas(words):
    assert "<math" not in markup.with_maths(words) + markup.markdown(words)


@pytest.mark.parametrize("words", ["so $a_1 * b_2$.", "$$\nx^2\n$$", r"so \(x\)", r"\[ x^2 \]"])
def test_a_reply_may_write_a_formula_in_any_usual_way_but_not_in_code(words):
    assert "<math" in markup.markdown(words) and "<math" not in markup.markdown(f"```\n{words}\n```")
