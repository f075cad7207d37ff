"""A parser's limits and blind spots: the text is read, or the learner is told."""

import io
import json

import pytest
from rich.console import Console

from tests.support.documents import paragraph, write_docx, write_epub
from yat.cli.chat.screen import _markdown
from yat.connectors.apps.anki_html import as_html
from yat.errors import YatError
from yat.extract.readers import extract
from yat.web.display import markup

END = "Osmosis is the movement of water."


def outline(levels):
    return "".join("\t" * level + f"- level{level + 1}\n" for level in range(levels)) + f"\n# Two\n\n{END}\n"


def text_of(path):
    return "\n".join(page.text for page in extract(path).pages)


def at_the_terminal(text):
    console = Console(file=io.StringIO(), width=80)
    console.print(_markdown(text))
    return console.file.getvalue()


def saved(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def notebook(*cells):
    return json.dumps({"cells": cells})


@pytest.mark.parametrize("levels", [10, 11, 100])
def test_a_deep_list_is_read_and_shown_whole(tmp_path, levels):
    cell = {"cell_type": "markdown", "source": outline(levels)}
    files = saved(tmp_path, "a.md", outline(levels)), saved(tmp_path, "a.ipynb", notebook(cell))
    for text in (*map(text_of, files), at_the_terminal(outline(levels))):
        assert END in text and f"level{levels}" in text
    for page in (str(markup.markdown(outline(levels))), as_html(outline(levels))):
        assert "Osmosis" in page and f"level{levels}" in page


@pytest.mark.parametrize(
    "deep", [outline(101), ">" * 300 + f" level101\n\n{END}", "- " * 5000 + f"level101\n\n{END}"], ids=len
)
def test_past_the_limit_a_file_is_refused_and_a_reply_is_shown_as_typed(tmp_path, deep):
    with pytest.raises(YatError, match="limit of 100 levels"):
        extract(saved(tmp_path, "a.md", deep))
    assert END in at_the_terminal(deep) and "level101" in at_the_terminal(deep)


@pytest.mark.parametrize(
    "text",
    [
        ">" * 30 + " kept",
        "[" * 400 + "kept" + "]" * 400,
        "![" * 400 + "kept" + "](a)" * 400,
        "*a " * 400 + "kept" + " b*" * 400,
        "| a | b |\n|---|---|\n| 1 | 2 | kept |",
        "> a | b\n> ---|---\n> 1 | [[page|kept]]",
        "A claim.[^1]\n\n[^1]: kept.",
        "[Osmosis]: kept",
        "\\label{cells} This is kept.",
        "---\nNote: read this\n\nAll of this is kept.\n\n---",
    ],
    ids=lambda text: text[:12],
)
def test_markdown_that_a_parser_would_swallow_is_read(tmp_path, text):
    read = text_of(saved(tmp_path, "a.md", f"{text}\n\n{END}\n"))
    assert "kept" in read and END in read


def test_front_matter_addresses_and_tex_commands_are_no_text(tmp_path):
    head = "---\ntitle: Cells: a note\n# mine\ntags:\n- a\n  - b\n\ndate: 2027-01-01\n---\n"
    assert text_of(saved(tmp_path, "a.md", f"{head}\\index{{a}}\\index{{b}}\n{END}\n\n[1]: https://a.example\n")) == END


@pytest.mark.parametrize("opening", ["<ul><li>", "<blockquote>", "<table><tr><td>", "<b><i>"])
def test_deep_html_is_read_whole(tmp_path, opening):
    body = f"<div>{opening * 600}kept</div><p>{END}</p>"
    for path in saved(tmp_path, "a.html", body), write_epub(tmp_path / "a.epub", {"a.xhtml": body}):
        assert "kept" in text_of(path) and END in text_of(path)


def test_a_formula_that_is_nested_too_deeply_is_marked_as_unread(tmp_path):
    document = extract(saved(tmp_path, "a.html", f"<div>{'<math><mrow>' * 600}x</div><p>{END}</p>"))
    assert [(block.text, block.reliable) for block in document.pages[0].blocks] == [("[formula]", False), (END, True)]


@pytest.mark.parametrize(
    "wrapped",
    [
        '<w:fldSimple w:instr="REF a">{}</w:fldSimple>',
        '<w:dir w:val="rtl">{}</w:dir>',
        '<w:bdo w:val="rtl">{}</w:bdo>',
        "<w:r><w:ruby><w:rubyPr/><w:rt><w:r><w:t>sound</w:t></w:r></w:rt><w:rubyBase>{}</w:rubyBase></w:ruby></w:r>",
    ],
)
def test_word_text_in_a_wrapper_is_read(tmp_path, wrapped):
    body = "<w:p>" + wrapped.format("<w:r><w:t>kept</w:t></w:r>") + "</w:p>" + paragraph(END)
    assert text_of(write_docx(tmp_path / "a.docx", body)).split() == ["kept", *END.split()]


def test_what_is_left_out_of_a_word_file_or_a_notebook_is_named(tmp_path):
    assert "embedded" in extract(write_docx(tmp_path / "a.docx", paragraph(END) + "<w:altChunk/>")).warnings[0]
    shown = {"text/plain": ["<IPython.core.display.Markdown object>"], "text/markdown": [END]}
    cell = {"cell_type": "code", "source": "train()", "outputs": [{"text": "step\n" * 41}, {"data": shown}]}
    document = extract(saved(tmp_path, "a.ipynb", notebook(cell)))
    assert "1 long output" in document.warnings[0] and END in document.pages[0].text
