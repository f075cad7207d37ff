import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO

import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageOps

from tests.support.pdfs import HEIGHT, WIDTH, at, column, write_pdf
from yat.errors import YatError
from yat.extract.pdf.printed_page import PICTURE_TYPE, PagePrinter

LINES = ["Bees dance in the dark. The dance tells the direc-", "tion of the flowers. Others then fly out."]


@pytest.fixture(scope="module")
def printer():
    with closing(PagePrinter()) as printer:
        yield printer


@pytest.fixture
def book(tmp_path):
    return write_pdf(tmp_path / "bees.pdf", [column(LINES), [at(72, 700, "Left cell"), at(300, 700, "Right cell")]])


@pytest.mark.parametrize("turned", [False, True])
def test_marks_cover_the_cited_stretches_of_the_lines(printer, tmp_path, turned):
    path = write_pdf(tmp_path / "bees.pdf", [column(LINES)], turned=turned)
    page = printer.layout(path, 1, ["The dance tells the direction of the flowers.", "Wasps make paper."])
    assert (page.width, page.height) == (WIDTH, HEIGHT)
    assert [line.text for line in page.lines] == LINES
    assert [mark.text for mark in page.marks] == ["The dance tells the direc-", "tion of the flowers."]
    assert page.marks[0].x > page.lines[0].x == page.marks[1].x == pytest.approx(72, abs=1)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_line_lies_over_its_ink_on_a_rotated_and_cropped_page(printer, tmp_path, rotation):
    pdf = pdfium.PdfDocument(write_pdf(tmp_path / "plain.pdf", [[at(100, 600, "Honey bees")]]).read_bytes())
    pdf[0].set_cropbox(40, 300, 500, 700)
    pdf[0].set_rotation(rotation)
    pdf.save(path := tmp_path / "rotated.pdf")
    page, picture = printer.layout(path, 1, []), Image.open(BytesIO(printer.picture(path, 1)))
    ink = ImageOps.invert(picture.convert("L")).point(lambda level: level > 128).getbbox()
    [(_, x, y, width, height)] = page.lines
    assert (picture.width, picture.get_format_mimetype()) == (1600, PICTURE_TYPE)
    assert [side * page.width / 1600 for side in ink] == pytest.approx([x, y, x + width, y + height], abs=4)


def test_a_wide_gap_parts_two_lines(printer, book):
    assert [line.text for line in printer.layout(book, 2, []).lines] == ["Left cell", "Right cell"]


def test_a_blank_page_has_no_lines(printer, tmp_path):
    assert printer.layout(write_pdf(tmp_path / "blank.pdf", [[]]), 1, ["Bees"])[2:] == ([], [])


def test_a_replaced_file_is_read_anew_and_a_deleted_one_is_missed(printer, book):
    printer.layout(book, 1, [])
    write_pdf(book, [column(["Wasps"])])
    assert printer.layout(book, 1, []).lines[0].text == "Wasps"
    book.unlink()
    with pytest.raises(YatError):
        printer.picture(book, 1)


@pytest.mark.parametrize("number", [0, 3])
def test_a_page_that_is_not_there_is_refused(printer, book, number):
    with pytest.raises(YatError, match="no such page"):
        printer.picture(book, number)


def test_threads_share_one_worker_and_a_crash_costs_one_call(book):
    others = set(multiprocessing.active_children())
    with closing(PagePrinter()) as printer, ThreadPoolExecutor(4) as threads:
        assert all(page.lines for page in threads.map(lambda number: printer.layout(book, number, []), [1, 2] * 4))
        [worker] = set(multiprocessing.active_children()) - others
        worker.kill()
        with pytest.raises(YatError, match="stopped"):
            printer.layout(book, 1, [])
        assert printer.layout(book, 1, []).lines
    assert set(multiprocessing.active_children()) <= others
