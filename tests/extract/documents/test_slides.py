from pptx import Presentation
from pptx.util import Inches

from tests.support.documents import blocks_of, outline_of
from yat.extract.readers import extract

BULLETS, DIVIDER, TITLE_ONLY, BLANK = 1, 2, 5, 6


def add_slide(deck, layout, title=""):
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    if title:
        slide.shapes.title.text = title
    return slide


def add_box(shapes, text, left, top, font=None):
    frame = shapes.add_textbox(Inches(left), Inches(top), Inches(3), Inches(1)).text_frame
    frame.text = text
    for paragraph in frame.paragraphs:
        for run in paragraph.runs:
            run.font.name = font


def read(deck, folder):
    deck.save(folder / "deck.pptx")
    return extract(folder / "deck.pptx")


def test_a_slide_is_a_page_with_its_notes_and_titles_are_sections(tmp_path):
    deck = Presentation()
    add_slide(deck, DIVIDER, "Bees")
    slide = add_slide(deck, BULLETS, "Hives")
    slide.placeholders[1].text = "One queen\nMany\vworkers\vNo king"
    slide.notes_slide.notes_text_frame.text = "Drones come in summer."
    add_slide(deck, BLANK)
    add_slide(deck, TITLE_ONLY, "Hives")
    document = read(deck, tmp_path)
    assert document.paged
    assert [page.text for page in document.pages] == [
        "Bees",
        "Hives\n\n- One queen\n\n- Many workers\n\nNo king\n\nDrones come in summer.",
        "",
        "Hives",
    ]
    assert outline_of(document) == [(1, "Bees", 1), (2, "Hives", 2)]


def test_shapes_are_read_by_column_with_groups_tables_and_code(tmp_path):
    deck = Presentation()
    shapes = add_slide(deck, TITLE_ONLY, "Feeding").shapes
    table = shapes.add_table(1, 2, Inches(5), Inches(4), Inches(3), Inches(1)).table
    table.cell(0, 0).text, table.cell(0, 1).text = "sugar", "2 kg"
    add_box(shapes, "if hungry:\n\n    eat()", 5, 2, font="Consolas")
    group = shapes.add_group_shape().shapes
    add_box(group, "Then below.", 1, 4)
    add_box(group, "First on the left.", 1, 2)
    assert blocks_of(read(deck, tmp_path)) == [
        ("heading", "Feeding"),
        ("prose", "First on the left."),
        ("prose", "Then below."),
        ("code", "if hungry:\n\n    eat()"),
        ("table", "| sugar | 2 kg |\n| --- | --- |"),
    ]
