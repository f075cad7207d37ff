"""Tells a scanned page from a blank one, a cover and a figure, by the ink in a small picture of it."""

import re
from typing import Literal

import pypdfium2 as pdfium
from pypdfium2 import raw

from yat.extract.pdf.lines import Line

PageKind = Literal["text", "blank", "picture", "print"]  # print: a picture of lines of text

_STAMP_CHARS = 250  # a scanner's or a library's stamp is shorter, and a page of text is longer
_COVERED = 0.8  # of the page: a picture this large, under a stamp, may be a scan
_GLANCE_PIXELS = 900  # along the longer side; lines of small print are still apart
_STRIPS = 12  # upright strips, each so narrow that a skewed line stays level within it
_TALLEST_LINE = 0.05  # of the page
_INK = 0.78  # of the paper's brightness
_BANDS = 3  # pieces of lines: two or three words
_BANDS_UNDER_STAMP = 60  # several full lines, so that a screenshot with a caption is not taken for a scan
_COVER_BOOK_PAGES = 10  # a shorter file is a handout, whose first page is no cover
_INKED_ROWS = re.compile(rb"\x01+")


def kind_of_page(page: pdfium.PdfPage, lines: list[Line]) -> PageKind:
    if not lines:
        return _kind_by_ink(page, _BANDS) if raw.FPDFPage_CountObjects(page.raw) else "blank"
    if sum(len(line.text) for line in lines) > _STAMP_CHARS or _covered(page) < _COVERED:
        return "text"
    return "print" if _kind_by_ink(page, _BANDS_UNDER_STAMP) == "print" else "text"


def scanned_pages(kinds: list[PageKind]) -> list[int]:
    """Their indexes. In a scanned book every picture is worth reading; in a typeset one, only pictures of print."""
    if kinds.count("text") <= kinds.count("print"):
        return [index for index, kind in enumerate(kinds) if kind in ("print", "picture")]
    covers = {0: 1, len(kinds) - 1: len(kinds) - 2} if len(kinds) >= _COVER_BOOK_PAGES else {}
    return [index for index, kind in enumerate(kinds) if kind == kinds[covers.get(index, index)] == "print"]


def _covered(page: pdfium.PdfPage) -> float:
    """Forms count as pictures, since many programs wrap a scan in one."""
    area = 0.0
    for item in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM], max_depth=1):
        left, bottom, right, top = item.get_bounds()
        area += (right - left) * (top - bottom)
    return float(area / max(1, page.get_width() * page.get_height()))


def _kind_by_ink(page: pdfium.PdfPage, least_bands: int) -> PageKind:
    """Print is light paper with many low bands of ink, whichever way up it lies."""
    from PIL import Image  # most books never need it

    picture = page.render(scale=_GLANCE_PIXELS / max(1, *page.get_size()), grayscale=True).to_pil().convert("L")
    inset = min(picture.size) // 25  # the edge of a sheet casts a shadow
    picture = picture.crop((inset, inset, picture.width - inset, picture.height - inset))
    shades = picture.histogram()
    paper = max(range(len(shades)), key=lambda shade: sum(shades[max(0, shade - 4) : shade + 1]))
    if paper < 128:
        return "picture"
    ink = picture.point(lambda shade: 255 * (shade < _INK * paper))
    for turned in (ink, ink.transpose(Image.Transpose.ROTATE_90)):
        strips = turned.resize((_STRIPS, turned.height), Image.Resampling.BOX).point(lambda share: int(share > 12))
        rows = strips.transpose(Image.Transpose.TRANSPOSE).tobytes()
        heights = [len(band) for band in _INKED_ROWS.findall(rows)]
        bands = [height for height in heights if 3 <= height <= _TALLEST_LINE * _GLANCE_PIXELS]
        if len(bands) >= least_bands and sum(bands) > sum(heights) / 2:
            return "print"
    return "picture" if ink.getbbox() else "blank"
