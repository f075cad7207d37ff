"""A small textbook with figures, formulas, exercises and a key at the back, as an EPUB and as a PDF."""

from io import BytesIO

from PIL import Image

from tests.support.documents import write_epub
from tests.support.pdfs import at, column, row, rule, write_pdf

SPEED = "<math><mi>v</mi><mo>=</mo><mfrac><mi>d</mi><mi>t</mi></mfrac></math>"
CHAPTER = f"""<h1>Chapter 1: Flight</h1><h2>1.1 Speed</h2>
<p>The rate at which a bee covers ground is called <b>groundspeed</b>. It is {SPEED}, as Figure 1.1 shows.</p>
<h3>Glossary</h3><dl><dt>headwind</dt><dd>moving air that pushes against a flying bee</dd></dl>
<h2>1.2 Loads</h2>
<p>The weight of nectar that a bee carries home is called <b>payload</b>.</p>
<figure><img src="bee.png" alt="A bee over a meadow"/><figcaption>Figure 1.1 A forager on her way.</figcaption></figure>
<h3>Exercises</h3>
<p><b>1.</b> A bee in Figure 1.1 flies 600 metres in 100 seconds. How fast does she fly?</p>
<p><b>2.</b> Why does a loaded forager fly more slowly?</p>
<p><b>3.</b> Which bee forages?</p><ol type="A"><li>the queen</li><li>a worker</li><li>a drone</li></ol>"""
KEY = "<h1>Answer Key</h1><h2>Chapter 1</h2><p><b>1.</b> She flies at zugspeed six.</p><p><b>3.</b> B</p>"


def write_flight_epub(path, *, with_key=True):
    Image.new("RGB", (90, 60), "gold").save(picture := BytesIO(), "PNG")
    chapters = {"one.xhtml": CHAPTER, "two.xhtml": "<h1>Chapter 2: Honey</h1><p>Honey keeps for years.</p>"}
    return write_epub(
        path, chapters | ({"key.xhtml": KEY} if with_key else {}), others={"book/text/bee.png": picture.getvalue()}
    )


def write_long_pdf(path, chapters=6):
    """Six pages to a chapter. The first of each has a fraction, which a skim garbles."""
    pages = []
    for number in range(1, chapters + 1):
        text = f"The wax that seals cell {number} of a comb against the damp is called the capping{'s' * number}."
        fraction = [at(110, 644.5, "1", size=7.5), at(110, 636, "2", size=7.5), rule(109.5, 114.2, 642.8)]
        sentence = [
            *row(640, "It takes "),
            *fraction,
            *row(640, f" of a day to reach meadow{number} from here.", x=115),
        ]
        pages.append([at(72, 780, f"{number} Combs {number}", "Times-Bold", 20), *column(text), *sentence])
        pages += [column(f"Bees of row {number} work on the comb all day, and rest at night. " * 8) for _ in range(5)]
    return write_pdf(path, pages)
