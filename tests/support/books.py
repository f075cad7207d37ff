"""Small sources written for the tests."""

import textwrap
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Table

FAULTS = Path(__file__).parents[1] / "data" / "faults"
PY4E = Path(__file__).parents[3] / "shared" / "data" / "media" / "py4e.pdf"
needs_py4e = pytest.mark.skipif(not PY4E.exists(), reason="py4e.pdf is not beside the checkout")

NOTES = """\
# Keeping bees

## Preface

These notes grew out of an evening class. A *syllabus* is the list of topics that such a class has to cover.
A *wasp* is a hunting insect.

## The colony

A *drone* is a male bee whose only work is to mate with a young queen. It has no sting.

The sticky resin that workers gather from buds to seal cracks in the hive is called *propolis*.

## Foraging

A forager tells the others where flowers are by running a figure of eight on the comb.
This is called the *waggle dance*.

## Swarming

A *swarm* is a cloud of bees that leaves with the old queen to found a new colony.

## Licence

The *licensee* is the person who receives a copy of these notes under these terms.
"""

EXPLANATION = "drones are the males that mate, and propolis is their glue for sealing gaps"
COLONY = ("drone", "propolis", EXPLANATION, "all")  # passes the first chapter's three gates with no model
WHOLE_BOOK = (*COLONY, "waggle dance", "swarm")

FILLER = (
    "The keeper lifts each frame in turn and looks over both sides of it before setting it back in the same "
    "order, because the colony has arranged its stores and its young with some care and resents a change."
)


class _Book:
    def __init__(self, path, outline, **options):
        self.canvas, self.outline, self.y = Canvas(str(path), **options), outline, 760

    def line(self, text, font="Times-Roman", size=11, indent=0):
        """Words between asterisks are set in italics."""
        row = self.canvas.beginText(72 + indent, self.y)
        for index, part in enumerate(text.split("*")):
            row.setFont("Times-Italic" if index % 2 else font, size)
            row.textOut(part)
        self.canvas.drawText(row)
        self.y -= size * 1.25

    def paragraph(self, text):
        for line in textwrap.wrap(text, 90):
            self.line(line)
        self.y -= 10

    def heading(self, title, level=0, number=""):
        if self.outline:
            self.canvas.bookmarkPage(title)
            self.canvas.addOutlineEntry(title, title, level)
        self.line(f"{number} {title}".strip(), "Helvetica-Bold", 11 if level else 20)
        self.y -= 12

    def turn(self, printed=None):
        if printed:
            self.y = 810
            self.line(f"{printed} THE HIVE", size=9)
        self.canvas.showPage()
        self.y = 760


def write_textbook(path, *, outline=True, **options):
    """Nine pages: licence, contents, preface, four of chapters printed 1 to 4, a blank one and an index."""
    book = _Book(path, outline, **options)
    book.canvas.setTitle("The Hive")
    book.paragraph("Copyright 2027. All rights reserved. ISBN 0. A *licensee* is any person who holds a printed copy.")
    book.turn()
    book.heading("Contents")
    for title in ("Preface", "The colony", "Castes", "Honey", "Index"):
        book.line(f"{title} . . . . . . . . . . . . 3")
    book.turn()
    book.heading("Preface")
    book.paragraph("A *syllabus* is the list of topics that an evening class has to cover before its final exam.")
    book.paragraph("A *wasp* is a hunting insect.")
    book.turn()
    book.heading("The colony", number="1")
    book.paragraph(FILLER)
    book.paragraph("A *drone* is a male bee whose only work is to mate with a young queen from another colony.")
    book.turn(1)
    book.heading("Castes", level=1, number="1.1")
    book.line("The sticky resin that workers gather from the buds of trees and carry home to seal the narrow-")
    book.line("est cracks in the walls of the hive is called *propolis*.")
    book.y -= 10
    book.line("for frame in hive:", "Courier", 10)
    book.line("inspect(frame)", "Courier", 10, indent=24)
    book.turn(2)
    book.heading("Honey", number="2")
    book.paragraph("The sweet liquid that flowers offer to insects in return for carrying pollen is called *nectar*.")
    table = Table(
        [["Flower", "Colour"], ["Heather", "Dark amber"], ["Clover", "Pale"]],
        style=[("GRID", (0, 0), (-1, -1), 1, "black")],
    )
    table.wrapOn(book.canvas, 300, 100)
    table.drawOn(book.canvas, 72, 500)
    book.turn(3)
    book.heading("Harvest", level=1, number="2.1")
    book.paragraph(FILLER)
    book.turn(4)
    book.turn()
    book.heading("Index")
    for entry in ("drone, 1", "nectar, 3", "propolis, 2"):
        book.line(entry)
    book.turn()
    book.canvas.save()
    return path
