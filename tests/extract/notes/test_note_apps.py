"""Notes are read as Obsidian, Notion and Logseq show them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yat.errors import NothingToRead
from yat.extract.notes.markdown_and_text import read_text
from yat.extract.readers import extract

NOTION_ID = "0123456789abcdef0123456789abcdef"


def blocks(text):
    return [block for page in read_text(text, markdown=True).pages for block in page.blocks]


def texts(text):
    return [block.text for block in blocks(text)]


def taught(text):
    return [block.text for block in blocks(text) if block.teaches]


def cards(text):
    return [(card.front, card.back) for card in read_text(text, markdown=True).cards]


@pytest.mark.parametrize(
    ("typed", "shown", "links"),
    [
        ("[[Adenosine triphosphate|ATP]]", "ATP", ("Adenosine triphosphate",)),
        ("[[Bio/Cell#Parts]]", "Cell > Parts", ("Bio/Cell",)),
        ("[[Cell#^a1b2c3]]", "Cell", ("Cell",)),
        ("[[#Parts]]", "Parts", ()),
        ("![[Cell]]", "Cell", ("Cell",)),
        ("[[slides.pdf#page=3]]", "slides.pdf", ()),
        (f"[the cell](Bio/The%20cell%20{NOTION_ID}.md)", "the cell", (f"Bio/The cell {NOTION_ID}.md",)),
        (f"[the cell](https://www.notion.so/The-cell-{NOTION_ID}?pvs=21)", "the cell", (NOTION_ID,)),
        ("[a site](https://a.example/cell.md)", "a site", ()),
        ("`[[Cell]]`", "[[Cell]]", ()),
        ("x[[1]] or [[ -f a ]]", "x[[1]] or [[ -f a ]]", ()),
    ],
)
def test_a_link_is_read_as_its_words_and_remembers_its_note(typed, shown, links):
    [block] = blocks(f"It needs {typed} to work.")
    assert (block.text, block.links) == (f"It needs {shown} to work.", links)


def test_links_are_read_in_bold_in_headings_and_in_tables():
    heading, prose, table = blocks(
        "# On [[Cell|cells]]\n**[[Diffusion]]** is slow.\n\n| a | b |\n|-|-|\n| [[X|one]] | [[Y\\|two]] $P(A|B)$ |"
    )
    assert (heading.text, prose.terms) == ("On cells", ("Diffusion",))
    assert "| one | two $P(A" in table.text


HIDDEN = [
    "%% secret %%",
    "%%\nsecret\n\n# secret\n\n```\nsecret\n%%",
    "<!-- secret\n\nsecret -->",
    "~~secret **secret**~~",
    "~~secret ~~",
    "<del>secret</del>",
    "<% tp.secret() %>",
    "<%*\nlet secret = `a`\n\nsecret %>",
    "[secret:: secret]",
    "(secret:: [[secret]])",
    "`= this.secret`",
    "^secret1\n",
    "\nsecret:: secret\n",
    "\n```dataview\nLIST secret\n```\n",
    "\n```mermaid\n%% secret\nsecret --> b\n```\n",
    "\n```tasks\nsecret\n```\n",
    '\n%% kanban:settings\n```\n{"secret": 1}\n```\n%%\n',
    "\n:LOGBOOK:\nCLOCK: secret\n:END:\n",
    "#secret #secret/too\n",
]


@given(st.lists(st.sampled_from(HIDDEN), min_size=1, max_size=4), st.sampled_from(["", "- ", "1. "]))
def test_what_an_app_hides_is_never_read(hidden, opening):
    read = " ".join(texts("\n\n".join(f"{opening}Before it. {part}\nAfter it." for part in hidden)))
    assert "secret" not in read
    assert read.count("Before it.") == read.count("After it.") == len(hidden)


@pytest.mark.parametrize("signs", ["%% a %%", "%% a", "<!-- a -->", "<% a %>", "[[a]]", "==a==", "~~a~~", "a::b", "#a"])
@pytest.mark.parametrize(
    "code", ["`x {} y`", "```\n{}\n```", "> ~~~\n> {}\n> ~~~", "    {}", "$x {} y$", "- ```\n  {}\n  ```"]
)
def test_the_same_signs_stay_in_code_and_in_formulas(signs, code):
    first, last = texts(code.format(signs) + "\n\nThe end.")
    assert signs in first and last == "The end."


def test_a_comment_that_is_never_closed_hides_the_rest_and_the_learner_is_told():
    document = read_text("All 100% of it.\n\nSeen. %% secret\n\nsecret", markdown=True)
    assert document.pages[0].text == "All 100% of it.\n\nSeen." and "never closed" in document.warnings[0]


def test_highlights_are_terms_but_a_comparison_is_none():
    [block] = blocks("A ==ribosome== works if a==b and c == d.")
    assert (block.text, block.terms) == ("A ribosome works if a==b and c == d.", ("ribosome",))


def test_a_tag_stays_only_where_it_is_a_word_of_the_sentence():
    assert texts("#bio #exam\n\nIt is a kind of #diffusion\n\nUse #include in issue #12. #todo/later") == [
        "It is a kind of #diffusion",
        "Use #include in issue #12.",
    ]


def test_footnotes_leave_their_sentences_and_patterns_stay():
    read = blocks("Cells divide.[^1] They grow^[In most cases.] and [^a-z] or ^[0-9] stays.\n\n[^1]: One.\n  Two.")
    assert [(block.kind, block.text) for block in read] == [
        ("prose", "Cells divide. They grow and [^a-z] or ^[0-9] stays."),
        ("note", "In most cases."),
        ("note", "One. Two."),
    ]


def test_tasks_and_lists_of_links_are_shown_but_teach_nothing():
    note = (
        "- [ ] Essay: due on Friday\n\t- ask first\n- [x] Lab\n- TODO call\n- [[Cell]]\n- Water moves.\n\nSee [[Cell]]."
    )
    assert texts(note)[:3] == ["- ☐ Essay: due on Friday", "- ask first", "- ☑ Lab"]
    assert taught(note) == ["- Water moves."]


def test_each_line_stands_by_itself_unless_it_was_only_wrapped():
    wrapped = "Water crosses the membrane of every living cell, as was first shown by\nWilhelm Pfeffer in 1877."
    assert texts(wrapped) == [wrapped.replace("\n", " ")]
    assert len(texts("Solute: what is dissolved\nsolvent - what dissolves it\nMore on Monday")) == 3


def test_a_callout_says_what_its_blocks_are_for(tmp_path):
    (path := tmp_path / "a.md").write_text(
        "Intro.\n\n> [!definition]- Osmosis\n> Water moves.\n> > [!tip] Mind the salt.\n\n"
        "> [!example]\n> A raisin swells.\n\n> [!question] Why is that?\n\n> [!note]\n> Plain."
    )
    assert [(block.role, block.text) for block in extract(path).pages[0].blocks[1:]] == [
        ("definition", "Osmosis"),
        ("definition", "Water moves."),
        ("definition", "Mind the salt."),
        ("example", "Example"),
        ("example", "A raisin swells."),
        ("furniture", "Why is that?"),
        ("prose", "Plain."),
    ]


@pytest.mark.parametrize(
    ("typed", "alt"),
    [
        ("![[a b.png|300]]", ""),
        ("![A cell|30x20](a%20b.png)", "A cell"),
        ("![Untitled](<a b.png>)", ""),
        ("[[a b.png]]", ""),
    ],
)
def test_a_picture_beside_the_note_is_a_figure(typed, alt):
    assert [(block.alt, block.images) for block in blocks(f"Words.\n\n{typed}")[1:]] == [(alt, ("a b.png",))]


def test_front_matter_gives_a_title_and_aliases_and_no_text():
    document = read_text('---\ntitle: "A: b"\naliases:\n- ATP\n- "x"\nbad: [\n---\nWords.', markdown=True)
    assert (document.title, document.aliases, document.pages[0].text) == ("A: b", ("ATP", "x"), "Words.")


@pytest.mark.parametrize(
    "note",
    [
        " \n",
        "---\ntags: [x]\n---",
        "---\n---\n# Only a title\n#tag",
        "%% all of it %%",
        "![[Sketch.excalidraw]]",
        "---\n\nexcalidraw-plugin: parsed\n\n---\n==⚠  Switch to EXCALIDRAW VIEW ⚠==\n# Text Elements\nbox ^abc\n",
    ],
)
def test_a_note_with_nothing_left_has_nothing_to_read(note):
    with pytest.raises(NothingToRead):
        read_text(note, markdown=True)


def test_a_template_teaches_nothing():
    note = "# {{title}}\n\n**Key idea**: write the idea here\n\nFront::Back"
    assert not taught(note) and not cards(note)


def test_notions_markdown_is_read_as_its_page():
    page = (
        "# Cells\n\nCreated: April 3, 2023 10:48 PM\nRoom: B12\nupstairs\nReviewed: No\n\n"
        "<aside>\n💡 **Osmosis: **water moves, as $`x_1`$ shows.\n\n</aside>\n\n"
        '<aside>\n<img src="https://www.notion.so/icons/a.svg" alt="a" width="40px" />\n\nMind *this*.\n\n</aside>\n\n'
        "- What stores DNA?\n    \n    The nucleus\n    \n- More\n    \n    Inside.\n"
    )
    assert taught(page) == ["Cells", "Osmosis: water moves, as $x_1$ shows.", "Mind this.", "- More", "Inside."]
    assert cards(page) == [("What stores DNA?", "The nucleus")]


@pytest.mark.parametrize(
    "lines",
    [
        "Class: a blueprint for objects\nType: the set of values allowed",
        "Bastille: July 14, 1789\nEnd: 1799",
        "sí: Yes",
    ],
)
def test_lines_under_a_title_that_say_something_are_no_properties(lines):
    assert texts(f"# Title\n\n{lines}")[1:] == lines.split("\n")


def test_only_the_first_line_of_an_item_has_its_number():
    read = texts("2. Which is a prodrug?\n   A. Morphine\n   B. Codeine")
    assert " ".join(read) == "2. Which is a prodrug? A. Morphine B. Codeine"


def test_notions_html_is_read_as_its_page(tmp_path):
    (path := tmp_path / "a.html").write_text(
        '<article class="page sans"><header><div class="page-header-icon"><span class="icon">🧬</span></div>'
        '<h1 class="page-title">Cells</h1><table class="properties"><tr><th>Status</th><td>Done</td></tr></table>'
        '</header><div class="page-body"><figure class="callout"><div><span class="icon">💡</span></div>'
        f'<div>It needs <a href="The%20wall%20{NOTION_ID}.html">a wall</a> and <span class="katex">'
        '<span class="katex-mathml"><math><msup><mi>x</mi><mn>2</mn></msup></math></span>'
        '<span class="katex-html" aria-hidden="true">x2</span></span>.</div></figure>'
        '<ul class="to-do-list"><li><span>Read it</span></li></ul>'
        '<figure class="image"><img src="C/a%20b.png"></figure>'
        '<ul class="toggle"><li><details open=""><summary>What stores DNA?</summary>'
        "<p>The nucleus</p></details></li></ul>"
        "</div></article>",
        encoding="utf-8",
    )
    document = extract(path)
    title, callout, figure = (block for block in document.pages[0].blocks if block.teaches)
    assert (title.text, callout.text) == ("Cells", "It needs a wall and $x^{2}$.")
    assert (callout.links, figure.images) == ((f"The wall {NOTION_ID}.html",), ("C/a b.png",))
    assert [(card.front, card.back) for card in document.cards] == [("What stores DNA?", "The nucleus")]


@pytest.mark.parametrize(
    ("typed", "made"),
    [
        ("What stores DNA::The nucleus\n<!--SR:!2026-06-01,1,230-->", [("What stores DNA", "The nucleus")]),
        ("- el perro:::the dog ^a1b2c3", [("el perro", "the dog"), ("the dog", "el perro")]),
        ("Where?::In the cytoplasm ^c1", [("Where?", "In the cytoplasm")]),
        ("How many?::46 ^q1", [("How many?", "46")]),
        *((f"What?::{back}", [("What?", back)]) for back in ("x ^2", "metres ^3", "10 ^-12", "e ^2x", "(a+b) ^n")),
        ("hola::hello", [("hola", "hello")]),
        *((f"Depth of crust::{back}", [("Depth of crust", back)]) for back in ("~35 km", "<10 km")),
        ("everything::todo", [("everything", "todo")]),
        ("Hooke's law::Force is proportional to x", [("Hooke's law", "Force is proportional to x")]),
        ("role of ATP::it is the cell's fuel", [("role of ATP", "it is the cell's fuel")]),
        ("Capital of [[France]] :: **Paris** #geo", [("Capital of France", "Paris")]),
        ("What is std::vector?::An array that grows", [("What is std::vector?", "An array that grows")]),
        ("$\\cos x$::$\\sin x$", [("$\\cos x$", "$\\sin x$")]),
        ("#flashcards\nOsmosis:: water moves", [("Osmosis", "water moves")]),
        ("Name two\nbases\n?\n- adenine\n- guanine", [("Name two bases", "- adenine\n- guanine")]),
        *(
            (form.format("Why?", "Salt") + form.format("When?", "Now"), [("Why?", "Salt"), ("When?", "Now")])
            for form in ("Q: {}\nA: {}\n", "**Q:** {}\n\n**A:** {}\n\n", "- Q: {}\n  - A: {}\n")
        ),
        ("Words.\nQ: Name two\nbases\nA: adenine\nand guanine\n\nMore.", [("Name two bases", "adenine and guanine")]),
        ("## Bases\nA\n??\nT", [("A", "T"), ("T", "A")]),
        ("#### Why?\n?\n```\na\n\nb\n```\n\nProse.", [("Why?", "a\n\nb")]),
        ("a::b\nOne\n?\nTwo", [("a", "b"), ("One", "Two")]),
        ("> [!question]- What stores DNA?\n> The nucleus", [("What stores DNA?", "The nucleus")]),
        ("> [!question]\n> Name a base.\n> > [!answer]-\n> > Adenine", [("Name a base.", "Adenine")]),
        ("<details><summary>Why?</summary>\n\nIt is *salty*.\n\n</details>", [("Why?", "It is salty.")]),
    ],
)
def test_the_learners_questions_are_cards_and_not_prose(typed, made):
    assert cards(typed) == made
    assert not any(back in text for _, back in made for text in taught(typed) if text != "Bases")


@pytest.mark.parametrize(
    "typed",
    [
        "Use std::vector for that.",
        "Vec::new makes an empty one.",
        "Call Shape::area() on it.",
        "The Shape::area method is virtual.",
        "Shape::area is virtual.",
        "Then Shape::~Shape runs, or parse::<u8> does.",
        "Path::Combine returns a path.",
        "`a::b`",
        "```\na\n?\nb\n```",
        "map :: (a -> b) -> [a] -> [b]",
        "Reverse it with x[::-1] or ping fe80::1 or ::1.",
        "status:: done",
        "status::done\n#flashcards",
        "due date:: 2027-01-01",
        "Not finished::",
        "Q: Why is it so?\nA:",
        "Q: Which is a base?\nA: adenine\nB: ribose",
        "```\nQ: a\nA: b\n```",
        "Antidote to cyanide::???",
        "Antidote to lithium::TODO look up",
        "- [ ] ask Sam::tomorrow",
        "> [!question] Why is it so?\n> Ask on Monday.",
        "Why?\n\n?\n\nNo idea.",
    ],
)
def test_code_properties_and_open_questions_are_no_cards(typed):
    assert not cards(f"Words.\n\n{typed}")
