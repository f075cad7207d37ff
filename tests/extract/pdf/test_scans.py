"""A scanned page is read by OCR or reported. It never passes for an empty one."""

import json

import pytest
from PIL import Image, ImageDraw

from tests.support.books import FILLER
from tests.support.pdfs import at, body, box, column, scan_of, write_pdf
from yat.errors import YatError
from yat.extract.extras import install_command
from yat.extract.maths.marks import written
from yat.extract.pdf import ocr
from yat.extract.pdf.ocr_lines import lines_of, split_at_gutters
from yat.extract.pdf.reader import read_pdf
from yat.extract.roles import assign_roles


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda extra: False)


@pytest.fixture(scope="module")
def scan(tmp_path_factory):
    return scan_of(column(" ".join([FILLER] * 8)), tmp_path_factory.mktemp("scan"), scale=1)


def read(path, cache=None):
    document = read_pdf(path, lambda done, total: None, cache)
    assign_roles(document)
    return document


def test_a_book_of_scans_is_refused_with_the_install_command(tmp_path, scan, without_ocr):
    stamped = [scan, at(72, 20, "Scanned at the county library")]
    with pytest.raises(YatError) as refusal:
        read(write_pdf(tmp_path / "scans.pdf", [[scan], stamped, []]))
    assert install_command("ocr") in str(refusal.value)


def test_scans_in_a_typeset_book_are_named_but_no_cover_figure_or_blank_page(tmp_path, scan, without_ocr):
    figure, white = Image.new("L", (300, 420), 255), Image.new("L", (300, 420), 240)
    ImageDraw.Draw(figure).ellipse((40, 80, 260, 300), fill=90)
    pages = [[scan], body(), [scan], [scan], body(), [figure], [white], [], [scan], body(), body(), body()]
    book = read(write_pdf(tmp_path / "mixed.pdf", pages))
    assert [page.number for page in book.pages if page.role == "scanned"] == [3, 4, 9]
    (warning,) = book.warnings
    assert "pages 3-4, 9 are scans" in warning
    assert install_command("ocr") in warning


def test_what_was_read_before_is_laid_out_without_the_extra(tmp_path, scan, without_ocr):
    lines = [box("The queen leaves with half of the col-", 72, 700, 190), box("ony in May.", 72, 687, 60)]
    cache = tmp_path / "ocr.json"
    cache.write_text(json.dumps({"pages": {index: [*lines, box(str(47 + index), 290, 40, 12)] for index in (0, 1)}}))
    book = read(write_pdf(tmp_path / "scans.pdf", [[scan], [scan]]), cache)
    assert [(page.label, page.text) for page in book.pages] == [
        (label, "The queen leaves with half of the colony in May.") for label in ("47", "48")
    ]
    assert book.warnings == []


@pytest.mark.parametrize("damage", ["{", "[]", '{"pages": {"0": [1]}}'])
def test_a_damaged_cache_counts_as_none(tmp_path, without_ocr, damage):
    (cache := tmp_path / "ocr.json").write_text(damage)
    assert ocr.read_scans(tmp_path / "scans.pdf", [0], lambda done, total: None, cache) == {}


def test_a_box_across_two_columns_is_cut_at_the_gutter():
    column_above = [(box("on the right", 310, 700 - 13 * row, 220), []) for row in range(5)]
    across = box("left right", 72, 635, 458), [box("left", 72, 635, 228), box("right", 311, 635, 219)]
    assert [part.text for part in split_at_gutters([*column_above, across])[-2:]] == ["left", "right"]


def test_a_scanned_formula_is_not_trusted():
    lines = lines_of([box("The distance is x = 12at2 for any start from rest.", 72, 700, 300)], 11)
    assert [written(line.text) for line in lines] == ["The distance [formula] for any start from rest."]
