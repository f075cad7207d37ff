import pytest

from tests.support.documents import blocks_of, outline_of
from yat.errors import YatError
from yat.extract.readers import extract
from yat.extract.rtf.objects import pictures_in

HEAD = (
    r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Calibri;}{\f1\fcharset204 Arial;}{\f2\fcharset128 Mincho;}"
    r"{\f3\fcharset2 Symbol;}{\f4 Courier New;}}{\stylesheet{Normal;}{\s1 heading 1;}{\s7\sbasedon1 Mine;}}"
    r"{\info{\author Ann}}{\*\generator Riched20}{\header Page 1\par}"
)


@pytest.fixture
def read(tmp_path):
    def read(body, head=HEAD, end="}"):
        (tmp_path / "a.rtf").write_bytes((head + body + end).encode("latin-1"))
        return extract(tmp_path / "a.rtf")

    return read


def texts(document):
    return [text for _, text in blocks_of(document)]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r"caf\'e9 \ldblquote a\rdblquote  \{b\}", "café “a” {b}"),
        (r"{\f1 \'ec\'b8\'e4} \'e9", "мёд é"),
        (r"{\f2 \'95\\\'8e\'a6}", "表示"),
        (r"\u945?{\uc2\u-30948\'c3\'db}\u946\'3f!", "α蜜β!"),
        (r"\uc0\u55357 \u56349  bee", "🐝 bee"),
        (r"5 {\f3 m}g", "5 μg"),
        (r"{\upr{?}{\*\ud{\u945?}}} {\field{\*\fldinst HYPERLINK x}{\fldrslt here}}", "α here"),
    ],
)
def test_characters_go_by_their_font_and_stand_ins_are_dropped(read, written, text):
    assert texts(read(written)) == [text]


def test_headings_come_from_styles_or_outline_levels_and_terms_from_bold_and_italics(read):
    document = read(
        r"\pard\s7{\listtext 1\tab}Bees\par\pard A {\b drone} is \i male\i0 .\par\outlinelevel1 Wax\par\pard Is."
    )
    assert outline_of(document) == [(1, "1 Bees", 1), (2, "Wax", 2)]
    assert document.pages[0].blocks[1].terms == ("drone", "male")


def test_deletions_comments_and_hidden_text_are_left_out(read):
    body = r"Bees {\deleted do not\par }{\v never }{\strike cannot }{\revised fly}{\*\atnid A}{\*\annotation Why?}."
    assert texts(read(body)) == ["Bees fly."]


def test_lists_keep_their_printed_marks_from_word_wordpad_or_plain_typing(read):
    body = (
        r"\pard{\listtext 3.\tab}Why?\par{\listtext a)\tab}\ilvl1 Here\par"
        r"\pard{\pntext\f3\'b7\tab}{\*\pn\pnlvlblt{\pntxtb\'b7}}Wax\par\pard\li360\bullet\tab Honey\par"
    )
    assert blocks_of(read(body)) == [("list", text) for text in ("3. Why?", "a) Here", "- Wax", "- Honey")]


def test_textedit_writes_fonts_and_paragraphs_its_own_way(read):
    head = r"{\rtf1\ansi\cocoartf2700{\fonttbl\f0\fcharset0 Helvetica;\f1\fcharset0 Menlo-Regular;}"
    body = "\\f0 One.\\\n{\\listtext\t1\t}Two\\\n\\pard\\f1 if a:\\\n    b()"
    assert blocks_of(read(body, head)) == [("prose", "One."), ("list", "1. Two"), ("code", "if a:\n    b()")]


def test_merged_cells_keep_their_columns_and_a_footnote_follows(read):
    body = (
        r"\trowd\cellx2000\cellx3000\pard\intbl Bee\cell Days\cell\row"
        r"\trowd\clvmgf\cellx1000\cellx2000\cellx3000 Queen\cell egg\cell 3{\footnote\pard Or so.}\cell\row"
        r"\trowd\clvmrg\cellx1000\cellx2000\cellx3000\cell larva\cell 5\cell\row\pard After."
    )
    table = "| Bee |  | Days |\n| --- | --- | --- |\n| Queen | egg | 3 |\n| Queen | larva | 5 |"
    assert blocks_of(read(body)) == [("table", table), ("note", "Or so."), ("prose", "After.")]


def test_an_equation_is_latex_and_one_of_the_older_editor_is_a_gap(read):
    new = r"{\mmath{\*\moMath{\mf{\mfPr{\mctrlPr}}{\mnum{\i{\mr\mscr0\msty2 a}}}{\mden{\mr 2}}}}{\mmathPict{\pict 00}}}"
    old = r"{\object{\*\objclass Equation.3}{\*\objdata 00}{\result{\pict 00}}}"
    blocks = read(rf"Half is {new}.\par All is {old}.").pages[0].blocks
    assert [(block.text, block.reliable) for block in blocks] == [
        (r"Half is $\frac{a}{2}$.", True),
        ("All is [formula].", False),
    ]


def test_a_figure_names_a_picture_that_can_be_taken_out_again(read, tmp_path):
    body = r"{\*\shppict{\pict\pngblip\bin3 }{\}}{\nonshppict{\pict\wmetafile8 00}}\par Figure 1: A comb\par"
    (figure,) = read(body).pages[0].blocks
    assert (figure.label, dict(pictures_in(tmp_path / "a.rtf"))[figure.images[0]]) == ("Figure 1", b"}{\\")


def test_a_file_that_is_cut_short_says_so_and_bad_ones_are_refused(read):
    assert "cut short" in read(r"Bees {\b fly", end="").warnings[0]
    with pytest.raises(YatError, match="no RTF file"):
        read("Just words.", head="")
    with pytest.raises(YatError, match="nested over the limit"):
        read("{" * 100_000)
    assert texts(read(r"{\footnote a" * 95 + "}" * 95))
