"""Each block gets its role from what a reader sees."""

from tests.support.documents import write_epub
from yat.extract.readers import extract
from yat.extract.textbook.captions import references_in

PAGE = """<h1>1 Flight</h1><h2>1.1 Speed</h2>
<p>By the end of this section, you will be able to: * Define speed * Work out a bee's speed</p>
<p>Figure 1.1 shows a bee.</p><p><img src="b.png" alt="A bee"/></p><p class="c2">Figure 1.1 A forager.</p>
<div><p class="c1">Example 1.1</p><p>How fast is she?</p><p class="c1">Solution</p><p>Divide.</p>
<p><math><mi>v</mi><mo>=</mo><mn>6</mn></math></p></div>
<p>Drones are slower.</p><p><b>Definition 2.</b> A sortie is one flight.</p>
<h3>Key Takeaways</h3><ul><li>Bees are quick.</li></ul>
<h1>Photo Credits</h1><p>All by A. Keeper.</p>"""


def test_roles_with_no_helpful_markup(tmp_path):
    book = write_epub(
        tmp_path / "a.epub", {"a.xhtml": PAGE}, css="p.c1 { font-weight: 700 }", others={"book/text/b.png": b"x"}
    )
    blocks = [block for page in extract(book).pages for block in page.blocks]
    assert [(block.role, block.text[:14]) for block in blocks[2:]] == [
        ("objective", "By the end of "), ("objective", "- Define speed"), ("objective", "- Work out a b"),
        ("prose", "Figure 1.1 sho"), ("figure", "Figure 1.1 A f"),
        ("example", "Example 1.1"), ("example", "How fast is sh"), ("example_step", "Solution"),
        ("example_step", "Divide."), ("example_result", "$v = 6$"),
        ("prose", "Drones are slo"), ("definition", "Definition 2. "),
        ("heading", "Key Takeaways"), ("summary", "- Bees are qui"),
        ("furniture", "Photo Credits"), ("furniture", "All by A. Keep"),
    ]  # fmt: skip
    assert (blocks[6].label, blocks[6].alt, blocks[6].images) == ("Figure 1.1", "A bee", ("book/text/b.png",))


def test_a_reference_is_found_however_it_is_spelt():
    text = "See Fig. 3-4(b), Figures 2.1 and 2.2, Abbildung 5 and TABLE 7.1, but configure 3 of them."
    assert references_in(text) == ["Figure 3.4", "Figure 2.1", "Figure 2.2", "Figure 5", "Table 7.1"]
