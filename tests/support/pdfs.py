"""PDFs whose every line stands where a test puts it, in the order in which the test draws it."""

import textwrap

import pypdfium2 as pdfium
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from tests.support.books import FILLER
from yat.extract.pdf.ocr_lines import Box

WIDTH, HEIGHT = 595, 842
TOP, LEADING = 740, 13


def at(x, y, text, font="Times-Roman", size=11):
    return x, y, text, font, size


def rule(left, right, y, top=None):
    return lambda canvas: (canvas.setLineWidth(0.4), canvas.line(left, y, right, top or y))


def row(y, *parts, x=72):
    """Runs side by side. A part is its text, or (text, font, size, rise)."""
    placed = []
    for part in parts:
        text, font, size, rise = (part, "Times-Roman", 11, 0) if isinstance(part, str) else part
        placed.append(at(x, y + rise, text, font, size))
        x += stringWidth(text, font, size)
    return placed


def column(text, x=72, y=TOP, characters=90):
    lines = textwrap.wrap(text, characters) if isinstance(text, str) else text
    return [at(x, y - LEADING * row, line) for row, line in enumerate(lines)]


def body():
    return column(" ".join([FILLER] * 3))


def write_pdf(path, pages, *, turned=False):
    """A page is a list of lines, of pictures that fill it, and of functions that draw.

    Turned pages are stored on their side.
    """
    canvas = Canvas(str(path), pagesize=(WIDTH, HEIGHT))
    for page in pages:
        if turned:
            canvas.setPageRotation(90)
            canvas.translate(HEIGHT, 0)
            canvas.rotate(90)
        for item in page:
            if callable(item):
                item(canvas)
            elif isinstance(item, tuple):
                x, y, text, font, size = item
                canvas.setFont(font, size)
                canvas.drawString(x, y, text)
            else:
                canvas.drawImage(ImageReader(item), 0, 0, WIDTH, HEIGHT)
        canvas.showPage()
    canvas.save()
    return path


def scan_of(lines, folder, scale=1.5):
    """A picture of a page with these lines, a little askew."""
    pdf = pdfium.PdfDocument(write_pdf(folder / "to-scan.pdf", [lines]).read_bytes())
    return pdf[0].render(scale=scale, grayscale=True).to_pil().convert("L").rotate(0.8, 3, fillcolor=255)


def box(text, x, y, width):
    return Box(text, [(x, y + 14), (x + width, y + 14), (x + width, y), (x, y)])
