from tests.support.documents import blocks_of, outline_of, paragraph, run, style, write_docx
from yat.extract.readers import extract

COURIER = '<w:rFonts w:ascii="Courier New"/>'


def test_headings_are_known_by_what_their_style_is_based_on(tmp_path):
    styles = (
        style("Kap", "Kapitel", '<w:basedOn w:val="H1"/>')
        + style("Sub", "Mine", '<w:pPr><w:outlineLvl w:val="1"/></w:pPr>')
        + style("V1", "toc 1")
        + style("I1", "index 1")
    )
    body = [("Hives 3", "V1"), ("Hives", "Kap"), ("Frames", "Sub"), ("They hold comb.", ""), ("comb, 3", "I1")]
    document = extract(write_docx(tmp_path / "a.docx", *(paragraph(*item) for item in body), styles=styles))
    assert outline_of(document) == [(1, "Hives", 2), (2, "Frames", 3)]
    assert [page.role for page in document.pages] == ["contents", "body", "body", "index"]


def test_bold_lines_stand_in_where_there_are_no_heading_styles(tmp_path):
    body = paragraph(run("Hives", "<w:b/>")), paragraph(run("A ") + run("dr", "<w:i/>") + run("one", "<w:i/>"))
    document = extract(write_docx(tmp_path / "a.docx", *body))
    assert outline_of(document) == [(1, "Hives", 1)]
    assert document.pages[0].blocks[1].terms == ("drone",)


def test_changes_are_accepted_and_hidden_text_is_left_out(tmp_path):
    changes = f"<w:del><w:r><w:delText>eight</w:delText></w:r></w:del><w:ins>{run('six')}</w:ins>"
    body = paragraph(run("Bees have ") + changes + run(" secret", "<w:vanish/>") + run(" legs."))
    assert extract(write_docx(tmp_path / "a.docx", body)).pages[0].text == "Bees have six legs."


def test_code_tables_and_formulas_stay_readable(tmp_path):
    rows = [("Bee", "Job"), ("queen", "lays")]
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    power = "<m:sSup><m:e><m:r><m:t>r</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup>"
    body = [
        paragraph(run("if hungry:", COURIER)),
        paragraph(run("    eat()", COURIER)),
        f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>",
        paragraph(run("It grows as ") + f"<m:oMath>{power}</m:oMath>"),
    ]
    assert blocks_of(extract(write_docx(tmp_path / "a.docx", *body))) == [
        ("code", "if hungry:\n    eat()"),
        ("table", "| Bee | Job |\n| --- | --- |\n| queen | lays |"),
        ("prose", "It grows as $r^{2}$"),
    ]


def test_a_footnote_stays_in_the_section_that_cites_it(tmp_path):
    cited = paragraph(run("Bees dance.") + '<w:r><w:footnoteReference w:id="2"/></w:r>')
    note = f'<w:footnote w:id="2">{paragraph("See von Frisch.")}</w:footnote>'
    path = write_docx(tmp_path / "a.docx", paragraph("One", "H1"), cited, paragraph("Two", "H1"), footnotes=note)
    assert [page.text for page in extract(path).pages] == ["One\n\nBees dance.\n\nSee von Frisch.", "Two"]


def test_items_have_the_numbers_that_word_shows(tmp_path):
    def level(depth, form, text):
        return f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'

    def item(text, depth=0, of=1):
        return (
            f'<w:p><w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{of}"/></w:numPr></w:pPr>{run(text)}</w:p>'
        )

    levels = level(0, "decimal", "%1.") + level(1, "lowerLetter", "(%2)")
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="0"/>{more}</w:num>' for n, more in ((1, ""), (2, restart))
    )
    body = item("Count."), item("wings", 1), item("legs", 1), item("Name."), item("eyes", 1), item("Why?", of=2)
    found = blocks_of(extract(write_docx(tmp_path / "a.docx", *body, numbering=numbering)))
    assert [text for _, text in found] == ["1. Count.", "(a) wings", "(b) legs", "2. Name.", "(a) eyes", "7. Why?"]
