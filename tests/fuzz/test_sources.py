"""Every format that yat reads gives a sound document or a message."""

import json
import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from lxml import etree
from pptx import Presentation

from tests.fuzz.mutation import ODD, damaged_bytes, damaged_text, damaged_tree
from tests.support.books import NOTES
from tests.support.documents import nav, paragraph, run, srt, style, write_docx, write_epub, write_zip
from tests.support.pdfs import at, body, rule, write_pdf
from yat.extract.readers import extract
from yat.text.formulas.readable import readable

MARKDOWN = """---
title: Bees
---
Hives {#hives}
=====
> A *drone* is **male**[^1], &amp; `lazy` ![a comb](comb.png) $x^2$.

| Bee | Days |
|---|--:|
| queen | 16 |

1. Lift
   - Look

```python
print(1)
```
Term
: Its meaning
<div><b>Raw</b></div>
"""
VAULT_NOTE = """---
aliases: [Apis]
---
# Bees #insects

Created: May 2, 2026 9:01 AM

A ==drone== is a **[[Bee#Sex|male]]**[^1] ^[It has no sting.] %% mine %% ~~no~~ $`x`$ [by:: me] ^a1b2c3
Q: Who lays?
A: ![[Bee#^a1b2c3]]
![[comb.png|100]] <% tp.date.now() %> <!-- old
-->
> [!definition]- Comb
> Wax cells.
> > [!question]- Why six sides?
> > It saves wax.

<aside>
💡 **Mind: **the [queen](Queen%20bee.md).
</aside>
<details><summary>Who lays?</summary>

- [ ] Ask

</details>

- Who works?

    The females

| [[a|b]] | c |
|---|---|
| d | e | [[f|g]] |

status:: done
hive:::nest
Name two
??
- drone
```
queen
```

[^1]: Always.
"""
TEXTBOOK = r"""# Chapter 1: Hives
## 1.1 Wax
**Example 1.1**

Find $\frac{1}{2}$ of 10<sup>3</sup>, as in Figure 1.1.

![comb](c.png)

Figure 1.1 A comb.

**Solution**

$$
x = 500
$$
### Glossary
**wax**

what a comb is made of
### Exercises
For the following two exercises, count.

**1.** Which? (a) one (b) two [Answer: b]

**2.** How many? **3.** Why?

Exercise 4: Say it.
# Answers
## Chapter 1
**2.** six; **3.** so
"""
PLAIN = "CHAPTER 1\n\nBees\n====\n\n1.2 The comb\n\nWax is se-\ncreted. It is white.\n\n    x = 1\n    y = 2\n\f- One\n"
HTML = """<h1 id="a">Bees</h1><span epub:type="pagebreak" id="p1" title="1"/><p class="x">A <em>drone</em><sup>2</sup>
is<br/>male.</p><ol start="3"><li value="7">One<ul><li>Two</li></ul></li></ol><pre><code>x = 1</code></pre>
<table><caption>Days</caption><tr><th colspan="2">Bee</th></tr><tr><td rowspan="2">queen</td><td>16</td></tr></table>
<dl><dt>Comb</dt><dd>Wax</dd></dl><math><mfrac><mi>a</mi><msup><mn>2</mn><mi>n</mi></msup></mfrac></math>
<h2>2.1 Wax</h2><aside epub:type="footnote" style="display:none">No</aside><img alt="A comb"/><p><b>Bold</b></p>"""
PAGE = (
    f'<html><head><meta charset="utf-8"><title>Bees</title></head><body><nav>Up</nav><main>{HTML}</main></body></html>'
)
VTT = "WEBVTT\n\nNOTE a\n\n1\n00:01.000 --> 00:04.000 align:start\n<v Ann>Bees <00:02.000><c>fly</c>.\n\n"
VTT += "01:02:01.000 --> 01:02:04.000\n- [music] They &amp; we.\n"
CELLS = [
    {"cell_type": "markdown", "source": ["# Bees\n", "A *drone*."]},
    {"cell_type": "markdown", "source": "<h2>Wax</h2><p>It is white.</p>"},
    {"cell_type": "code", "source": "1/0", "outputs": [{"text": ["a\r", "b"]}, {"data": {"text/plain": ["1"]}}]},
]
TEXTS = {
    "md": [MARKDOWN, NOTES, TEXTBOOK, TEXTBOOK, VAULT_NOTE, VAULT_NOTE],
    "txt": [PLAIN, NOTES],
    "html": [PAGE],
    "xhtml": [PAGE],
    "srt": [srt({1: "Bees <i>fly</i>.", 70: "- They do.\n- Do they?", 4000: "{\\an8}Yes"})],
    "vtt": [VTT],
    "ipynb": [json.dumps({"cells": CELLS})],
}


def reader_of(path):
    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        document = extract(path)
        assert [page.number for page in document.pages] == list(range(1, len(document.pages) + 1))
        assert all(1 <= section.page <= len(document.pages) for section in document.sections)
        blocks = [block for page in document.pages for block in page.blocks]
        assert all(-1 <= block.section < len(document.sections) for block in blocks)
        shown = [document.title, *(s.title for s in document.sections), *(p.label + p.text for p in document.pages)]
        assert not re.search("[\0\x1b\u202e\ud800-\udfff\ufdd0-\ufddf]", "".join(shown))
        assert all(block.text and (block.reliable or "[formula]" in block.text) for block in blocks)
        for exercise in document.exercises:
            for part, purpose in ((exercise, "exercise"), (exercise.answer, "answer")):
                own = [document.pages[page - 1].blocks[place] for page, place in (part.places if part else ())]
                # In a paper, one block may hold a question and its answer, and is then kept from view as an answer.
                allowed = (purpose, "furniture", *["answer"] * bool(document.paper))
                assert all(block.purpose in allowed or block.kind == "heading" for block in own)

    return read


@pytest.mark.parametrize("suffix", TEXTS)
def test_text_formats(fuzz, tmp_path, suffix):
    read = reader_of(tmp_path / f"source.{suffix}")
    fuzz.texts(250, TEXTS[suffix], read)
    fuzz(40, lambda chance: damaged_bytes(chance, TEXTS[suffix][0].encode()), read, some_pass=False)


def test_notebooks_of_another_shape(fuzz, tmp_path):
    fuzz(300, lambda chance: json.dumps(damaged_tree(chance, {"cells": CELLS})), reader_of(tmp_path / "source.ipynb"))


def epub(path):
    ncx = '<navMap><navPoint><navLabel><text>Bees</text></navLabel><content src="text/a.xhtml#a"/></navPoint></navMap>'
    navs = nav("toc", {"Bees": "a.xhtml#a", "Wax": "b.xhtml"}) + nav("page-list", {"1": "a.xhtml#p1"})
    write_epub(path, {"a.xhtml": HTML, "b.xhtml": "<p>Wax is white.</p>"}, navs, ncx, ".x { display: none }")


def docx(path):
    item = '<w:p><w:pPr><w:outlineLvl w:val="1"/><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>'
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    formula = (
        "<m:oMath><m:f><m:num><m:r><m:t>a</m:t></m:r></m:num><m:den><m:r><m:t>b</m:t></m:r></m:den></m:f></m:oMath>"
    )
    write_docx(
        path,
        paragraph("Bees", "H1"),
        paragraph(run("drone", "<w:i/>") + note + formula, "Own"),
        f"{item}{run('Lift')}</w:p>",
        f'<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{paragraph("queen")}</w:tc></w:tr></w:tbl>',
        styles=style("Own", "Mine", '<w:basedOn w:val="H1"/>'),
        footnotes=f'<w:footnote w:id="2">{paragraph("A male.")}</w:footnote>',
    )


def pptx(path):
    deck = Presentation()
    for layout in list(deck.slide_layouts)[2:]:
        deck.slide_layouts.remove(layout)
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Hives", "One queen\nMany workers"
    slide.notes_slide.notes_text_frame.text = "Drones come in summer."
    slide.shapes.add_table(2, 2, 0, 0, 100, 100).table.cell(0, 0).text = "queen"
    deck.save(path)


def damaged_xml(chance, markup):
    """Still well formed, so that it gets past the XML parser to yat's own."""
    root = etree.fromstring(markup)
    for _ in range(chance.randint(1, 3)):
        element, other = chance.choice(list(root.iter("{*}*"))), chance.choice(list(root.iter("{*}*")))
        odd = chance.choice([word for word in ODD if word.isprintable()] + list(other.values()) * 20 + [""] * 9)
        way = chance.randrange(4)
        if way < 2 and element.attrib:
            element.set(chance.choice(element.keys()), odd)
        elif way == 2 and element is not root:
            element.getparent().remove(element)
        else:
            element.tag, element.text = other.tag, odd
    return etree.tostring(root)


@pytest.mark.parametrize(("write", "count"), [(epub, 250), (docx, 250), (pptx, 100)])
def test_packages(fuzz, tmp_path, write, count):
    path = tmp_path / f"source.{write.__name__}"
    write(path)
    whole, read = path.read_bytes(), reader_of(path)
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    parts = [name for name in members if not re.search(r"theme|docProps|printer|Props|tableStyles", name)]

    def damaged(chance):
        name, way = chance.choice(parts), chance.randrange(8)
        if way == 0:
            return {name: None}
        if way < 3 or name.endswith(".css"):
            return {name: damaged_text(chance, [members[name].decode()])}
        return {name: damaged_xml(chance, members[name])}

    def read_with(change):
        read(write_zip(BytesIO(), {n: part for n, part in (members | change).items() if part is not None}).getvalue())

    fuzz(count, damaged, read_with)
    fuzz(count // 2, lambda chance: damaged_bytes(chance, whole), read)


def test_pdf_layouts(fuzz, tmp_path):
    """PDFium parses the file. What yat wrote makes paragraphs of wherever the letters stand."""
    words = ["Chapter 2", "2.1 Wax", "iv", "17", "se-", "creted.", "•", ">>> x = 1", "Index", "a . . . . 3", " "]
    words += ["Exercises", "Answers", "1.", "(a) 2", "Figure 1 Wax", "Example 1", "(", ")", "x", "2", "=", "-", "lim"]

    def pages(chance):
        def line():
            font = chance.choice(["Times-Roman", "Times-Italic", "Courier", "Helvetica-Bold"])
            x, y = (
                chance.choice([72, 320, chance.randint(-50, 700)]),
                chance.choice([20, 400, chance.randint(-50, 900)]),
            )
            return at(x, y, chance.choice(words), font, chance.choice([0.01, 6, 11, 11, 24, 900]))

        def formula():
            """Glyphs and rules so close together that some make fractions, scripts and grids."""
            x, y = 100 + 3 * chance.randrange(8), 300 + 2 * chance.randrange(8)
            glyph = at(
                x, y, chance.choice("12x(-)=Ö"), chance.choice(["Times-Italic", "Symbol"]), chance.choice([7, 11, 18])
            )
            return chance.choice([glyph, glyph, glyph, rule(x, x + chance.choice([4, 12]), y), rule(x, x, y, y + 20)])

        def page():
            drawn = [line() for _ in range(chance.randrange(12))] + [formula() for _ in range(chance.randrange(14))]
            return drawn + body() * chance.randrange(2)

        return [page() for _ in range(30)]

    read = reader_of(tmp_path / "source.pdf")
    fuzz(4, pages, lambda given: read(write_pdf(tmp_path / "made.pdf", given).read_bytes()))


def test_latex(fuzz):
    formulas = [r"$\frac{a_1^2}{\sqrt[3]{x}} \text{ if } \left(\bar v \over 2\right.$"]
    formulas += [r"$$\begin{array}{c}1&2\\\not=\end{array}$$"]
    fuzz(
        300,
        lambda chance: damaged_text(chance, formulas),
        lambda text: readable(text if isinstance(text, str) else text.decode(errors="replace")),
    )
