"""What is asked of notes as students write them, and in which order."""

import random

import pytest

from yat.extract.notes.markdown_and_text import read_text
from yat.extract.textbook.structure import find_structure
from yat.home.env.point_map import PointMap
from yat.records.kinds import SourceAdded
from yat.rules.drafting.chapter_points import draft_chapter
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.chapters import chapters_of
from yat.rules.drafting.notes.links import NoteLinks
from yat.warehouse.load.outlines import outline_of

MEANING = "The movement of water across a membrane."
NOTION_ID = "0123456789abcdef0123456789abcdef"


def read(notes, *, of_folder=True):
    """Each chapter with its document."""
    found = {}
    for number, (path, text) in enumerate(notes.items()):
        find_structure(document := read_text(text, markdown=True))
        name = path.rpartition("/")[2].removesuffix(f" {NOTION_ID}")
        source = SourceAdded.model_construct(
            stem=f"n{number}", sha256="", file="n.md", origin=f"/vault/{path}.md", name=name, in_folder=of_folder
        )
        found |= dict.fromkeys(chapters_of(outline_of(source, document)), document)
    return found


def drafted(notes):
    documents, points = read(notes), []
    links = NoteLinks(list(documents))
    for chapter in links.in_order:
        text = ChapterText.of(chapter, documents[chapter])
        points += links.with_prerequisites(draft_chapter(text, points), text, points)
    return PointMap(points=tuple(points)).points  # which refuses a circle, or a prerequisite that is no point


def requirements(notes):
    return [(point.id, *point.requires) for point in drafted(notes)]


@pytest.mark.parametrize(
    "note",
    [
        MEANING,
        f"#bio\nstatus:: new\n\n- {MEANING}\n- needs no energy",
        f"# Osmosis\n{MEANING}",
        f"## Definition\n{MEANING}\n## Examples\nRaisins",
        f"# Definition\n{MEANING}",
        f"> [!definition]\n> {MEANING}",
        f"**Definition:** {MEANING}",
        f"Osmosis = {MEANING}",
        "Osmosis moves water across a membrane towards the solute.",
        "Bewegung von Wasser durch eine Membran",
        "Die Bewegung von Wasser durch eine dünne Membran.",
        "Movimiento del agua a través de una membrana.",
        f'> "{MEANING}" - Campbell p. 412',
        "Passive membrane transport.",
        "Slow, passive water movement that crosses a membrane.",
        "Flows at a cell membrane that even out the solutes.",
        "The net water flow before it is stopped by a membrane.",
        f"> [!info] from lecture 11\n\n{MEANING}",
        "Osmosis ist die Bewegung von Wasser durch eine Membran.",
    ],
)
def test_a_note_that_defines_its_own_name_is_asked_for_it(note):
    [point] = drafted({"Osmosis": note})
    [question] = point.questions
    assert (point.unit, question.answers) == ("Osmosis", ("Osmosis",))
    assert "membran" in question.ask.lower() and "osmosis" not in question.ask.lower()


@pytest.mark.parametrize(
    "note",
    [
        f"### Osmosis\n{MEANING}\n### Homework\nThe first page of the sheet.",
        f"**Osmosis**\n{MEANING}",
        f"- Osmosis\n\t- {MEANING}\n- Things to check\n\t- the old paper from the course",
        f"> [!definition] Definition 2.1: Osmosis\n> {MEANING}",
        f"Osmosis - {MEANING}\nExam tip: the diagram of the cell",
        f"| Term | Meaning |\n|---|---|\n| Osmosis | {MEANING} |",
        "La **Osmosis** es el paso del agua por una membrana.",
    ],
)
def test_a_term_is_found_however_a_student_lays_it_out(note):
    [point] = drafted({"Week 3": note})
    [(chapter, document)] = read({"Week 3": note}).items()
    [passage] = (passage for passage in ChapterText.of(chapter, document).passages if passage.has(point.anchor))
    assert point.questions[0].answers == ("Osmosis",) and "Osmosis" in passage.section + passage.text


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("Osmosis", "Need to write this up from the slides."),
        ("Cells", "The nucleus is in the middle of most of them."),
        ("Cells", "**Large** molecules are unable to cross the lipid bilayer."),
        ("Revision cram", "Q: what is priority inversion"),
        ("Paging", "Reviewing the whole of the second half of virtual memory."),
        ("Kettles", "Boiling water kills most bacteria within five minutes."),
        ("Coasts", "**Wrong:** a tombolo is a ridge joining two islands only"),
        (
            "Coasts",
            "| Feature | Definition |\n|-|-|\n| Berm | see slide 14 of the lecture |\n| Geo | ??? check the book |",
        ),
        ("Coasts", "| Feature | Definition |\n|-|-|\n| Stump | same as above but eroded lower |"),
        ("Ramipril", "## Mechanism\nInhibits ACE so less angiotensin II is made."),
        ("Liver", "- **Function**: makes bile from old red cells\n- **Location**: upper right part of the abdomen"),
        ("Cells", "The nucleus stores the code of the whole body."),
        ("化学", "这是老师讲的方法。氧化主要是失去电子的过程。明天是复习的日子。"),
        ("Organe", "Die Zellen der Leber brauchen Energie."),
        ("Célula", "Antes de la mitosis el núcleo copia todo su material."),
        ("Mitosis", "Finished first draft."),
        ("Summary", "Exam: 22 March, Sports Hall\nWorth: 60% of module"),
        (
            "Bio 101",
            "Midterm: cumulative, covers all twelve weeks\n**Trip**: bring boots and lunch\nResit: 3 June, main hall",
        ),
        ("Week 3", "**Estoppel** is really confusing.\n**Chunking** is a useful trick.\n**Sodium** is in group 1."),
        ("Zellen", "Der Kern speichert den Bauplan für den ganzen Körper."),
        ("Клетка", "Ядро хранит код всего организма."),
        ("Untitled 3", MEANING),
        ("Sorting", "Pros: very fast on large arrays\nCons: needs extra memory space"),
        ("Errands", "Dentist: call and move the appointment\nGroceries: milk, eggs, rice and bread"),
        ("Errands", "- [ ] **Essay**: a study of the causes of the war"),
        ("2027-03-01", "Gym - legs and back\nLunch: pasta with green sauce\nThe sky is the kind of grey that stays."),
        ("Templates/Lecture", "**Big picture**: what it was all about\n**Lead** - one sentence that sums up"),
        ("Biology MOC", "- [[Osmosis]] - half written, quite messy\n- [[Cell]] - nearly finished now"),
        ("Energy", "## Related ideas\n- **[[Cost]]**: the economic side of conservation laws"),
        ("Data", "- First set: open (Zenodo)\n- Ohio set: restricted (Synapse)\n- Kyoto set: open (JCHR)"),
        ("Enzymes", "Fast.\n## Questions\n- why does it stop?? ask in tutorial"),
    ],
)
def test_what_only_looks_like_a_definition_gives_no_question(name, note):
    assert not drafted({name: note})


@pytest.mark.parametrize(
    ("note", "term", "has_a_gap"),
    [
        ("**Amylase** is the enzyme that digests starch.", "Amylase", True),
        ("**Détente** was the easing of tension in the 1970s.", "Détente", True),
        ("1. **Prophase**: chromosomes condense", "Prophase", True),
        ("光合作用是植物利用阳光制造养分的过程。", "光合作用", True),
        ("**Auxin** is a plant hormone.", "Auxin", False),  # and so is gibberellin
        ("Cell division is called **mitosis**.", "mitosis", False),
        ("**Cell wall**: the wall around a plant cell", "Cell wall", False),
    ],
)
def test_a_short_definition_is_asked_by_a_gap_only_if_it_singles_its_term_out(note, term, has_a_gap):
    [point] = drafted({"Week 3": note})
    assert (point.title, bool(point.questions), bool(point.ideas)) == (term, has_a_gap, not has_a_gap)


@pytest.mark.parametrize(
    "note",
    [
        "**Denaturation** is when an enzyme loses its shape (heat, pH).\nbus was late, Priya has the rest",
        "**Denaturation** is when an enzyme loses its usual shape. bus was late, Priya has the rest",
        "**Denaturation** is when an enzyme loses its usual shape (ask about this, Priya has it!!).",
        "**Denaturation**: when an enzyme loses its shape\nbus was late, Priya has the rest",
        "Denaturation - an enzyme's loss of shape. Get notes from Priya.\nLysis - the bursting of a cell",
    ],
)
def test_an_aside_is_no_part_of_a_question(note):
    question = drafted({"Week 3": note})[0].questions[0]
    assert question.answers == ("Denaturation",) and "shape" in question.ask and "Priya" not in question.ask


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        *(
            (name, ("Osmosis",))
            for name in (
                *(
                    "Osmosis FINAL",
                    "Osmosis (old)",
                    "Osmosis v2",
                    "Osmosis - Copy (2)",
                    "Copy of Osmosis",
                    "03 Osmosis",
                ),
                *(
                    "Osmosis_final_v3",
                    "2027-03-01 Osmosis",
                    "Osmosis 2027-03-01",
                    "Osmosis copy 2",
                    "Osmosis (biology)",
                ),
                *("Osmosis (Jo's conflicted copy 2027-03-01)", "Osmosis.sync-conflict-20270301-101500-ABCDEFG"),
            )
        ),
        *(
            (name, ("Osmosis",))
            for name in ("Lecture 3 - Osmosis", "Week 2 Osmosis", "Ch3_Osmosis", "Unit 4.2: Osmosis")
        ),
        ("L3 Osmosis", ("Osmosis", "L3 Osmosis")),
        ("BIO101 Osmosis", ("Osmosis", "BIO101 Osmosis")),
        ("L2 cache", ("L2 cache",)),
        ("Unit vector", ("Unit vector",)),
        ("Osmosis draft", ("Osmosis", "Osmosis draft")),
        ("Photosystem 2", ("Photosystem 2", "Photosystem")),
        ("Osmosis March 2027", ("Osmosis",)),
        ("Area V1", ("Area V1", "Area")),
        ("Vitamin B12", ("Vitamin B12",)),
        ("Reverse osmosis (RO)", ("Reverse osmosis", "RO", "Reverse osmosis (RO)")),
    ],
)
def test_the_marks_of_a_version_are_no_part_of_a_key(name, keys):
    [point] = drafted({name: MEANING})
    assert point.questions[0].answers == keys


@pytest.mark.parametrize(
    ("note", "term"),
    [
        ("## Function\nA rule that gives one output for each input.", "Function"),
        ("A **type A reaction** is a dose-dependent effect that is predictable from the drug.", "type A reaction"),
        ("**Phase I** reactions are oxidations or hydrolyses that expose a functional group.", "Phase I reactions"),
        ("**Amdahl's law** is a formula that gives the greatest speed-up from more processors.", "Amdahl's law"),
        ("==Bayes’ theorem== is a rule for updating a belief in the light of evidence.", "Bayes’ theorem"),
        ("## Journaling\nWriting intended changes to a log before applying them.", "Journaling"),
        ("## Context switch\nSaving the state of one process and loading that of another.", "Context switch"),
        ("## Fragmentation\nSpace wasted inside a block because the block is larger than requested.", "Fragmentation"),
        ("**Vitamin A** is a fat-soluble nutrient that the retina needs to see.", "Vitamin A"),
    ],
)
def test_a_term_or_its_meaning_may_have_a_less_usual_shape(note, term):
    assert [point.questions[0].answers[0] for point in drafted({"Week 3": note})] == [term]


def test_a_notes_own_words_say_what_its_term_is():
    notes = {
        "Deep copy": "A copy of an object and of all that it holds.",
        "Mitosis 2": "Mitosis is the division of a nucleus into two equal ones.",
        "Krebs cycle": "aka citric acid cycle, TCA\n\nA series of reactions that oxidises acetyl-CoA.",
        "Golgi 2": "The organelle that packages proteins.",
        "Golgi": "The organelle that packages proteins.",
    }
    keys = [point.questions[0].answers for point in drafted(notes)]
    assert [some[0] for some in keys[:2]] == ["Deep copy", "Mitosis"] and len(keys) == 4
    assert keys[2] == ("Krebs cycle", "citric acid cycle", "TCA")


def test_a_diary_gives_the_terms_that_it_stresses_and_defines():
    note = "Mood: tired but fine overall\n\nA **quasar** is the bright core of a distant galaxy."
    assert [point.id for point in drafted({"Daily/Mar 1st, 2027": note})] == ["quasar"]


def test_no_chapter_is_titled_by_a_label_alone():
    short, long = (f"## Definition\n{MEANING}\n## Examples\n{'Raisins swell. ' * times}" for times in (1, 900))
    assert [chapter.title for chapter in read({"Osmosis": short})] == ["Osmosis"]
    assert [chapter.title for chapter in read({"Osmosis": long})] == ["Osmosis: Definition", "Osmosis: Examples"]
    assert len(read({"Osmosis": short}, of_folder=False)) == 1


def test_a_small_book_keeps_its_chapters():
    assert len(read({"Book": "# Bees\nOne.\n# Wasps\nTwo."}, of_folder=False)) == 2
    assert len(read({"Book": "# Chapter 1 Bees\nOne.\n# Chapter 2 Wasps\nTwo."})) == 2


SPREAD = "---\naliases: [spreading]\n---\nThe spread of particles from where they are crowded."


@pytest.mark.parametrize(
    "link",
    [
        "[[diffusion#Rate|this]]",
        "[[Physics/Diffusion]]",
        "[[Spreading]]",
        "[this](../Physics/Diffusion.md)",
        f"[this](Old%20name%20{NOTION_ID}.md)",
    ],
)
def test_a_note_comes_after_the_one_that_it_links_to_and_requires_its_term(link):
    path = f"Physics/Diffusion {NOTION_ID}" if NOTION_ID in link else "Physics/Diffusion"
    notes = {"Bio/Osmosis": f"{MEANING}\n\nIt is a kind of {link}.", path: SPREAD}
    assert requirements(notes) == [("diffusion",), ("osmosis", "diffusion")]


def test_of_two_notes_with_one_name_a_link_means_the_one_beside_it():
    notes = {"Art/Cell": "A sheet of film for one drawing.", "Bio/Osmosis": f"{MEANING} It fills a [[Cell]]."}
    points = drafted(notes | {"Bio/Cell": "A **protoplast** is the living part inside a wall."})
    assert points[-1].requires == ("protoplast",)


@pytest.mark.parametrize(
    "mention", ["See also [[Diffusion]].", "- [[Diffusion]]", "## Related\nIt is like [[Diffusion]]."]
)
def test_a_pointer_to_further_reading_is_no_prerequisite(mention):
    assert requirements({"Osmosis": f"{MEANING}\n\n{mention}", "Diffusion": SPREAD}) == [("osmosis",), ("diffusion",)]


@pytest.mark.parametrize("seed", range(10))
def test_whatever_the_links_each_point_comes_after_the_few_that_it_requires(seed):
    chance, names = random.Random(seed), [f"Zor{a}{b}" for a in "bcdf" for b in "aeiou"]
    links = {name: " and ".join(f"[[{other}|it]]" for other in chance.sample(names, 5)) for name in names}
    found = requirements(
        {name: f"A stone that was found in cave {n}. Like {links[name]}." for n, name in enumerate(names)}
    )
    places = {point: place for place, (point, *_) in enumerate(found)}
    assert len(found) == len(names) and any(required for _, *required in found)
    assert all(len(required) <= 2 and places[one] < places[point] for point, *required in found for one in required)


def test_a_chain_of_notes_may_be_longer_than_python_recurses():
    chapters = list(read({f"N{number}": f"It needs [[N{number + 1}]] first." for number in range(1200)}))
    links = NoteLinks(chapters)
    assert links.in_order == chapters[::-1] and len(links.built_on(["n0"])) < 30


@pytest.mark.parametrize(
    ("text", "is_meaning"),
    [
        ("A curve showing the maximum combinations of two goods an economy can produce with its resources.", True),
        ("The amount of money a buyer is willing to pay.", True),
        ("The share of the total output a firm can sell abroad.", True),
        ("The number of goods a firm can make is limited.", False),
        ("The cost of making the product is high.", False),
        ("The slope of the curve shows the price is high.", False),
    ],
)
def test_the_verb_of_a_clause_with_no_that_does_not_make_a_meaning_a_sentence(text, is_meaning):
    assert [point.title for point in drafted({"PPF": text})] == ["PPF"] * is_meaning


CLEARS = "the level where quantity demanded equals quantity supplied"
RESPONDS = "is the responsiveness of quantity bought to a change in cost."
ELASTICITY = "Price elasticity of demand"


@pytest.mark.parametrize(
    ("name", "text", "clue", "answers"),
    [
        ("Equilibrium", f"**Equilibrium price** = {CLEARS}", f"= {CLEARS}", ("Equilibrium price",)),
        ("Equilibrium", f"Equilibrium price is {CLEARS}.", f"is {CLEARS}.", ("Equilibrium price",)),
        ("Equilibrium", f"Equilibrium occurs at {CLEARS}.", f"occurs at {CLEARS}.", ("Equilibrium",)),
        ("PED", f"**{ELASTICITY} (PED)** {RESPONDS}", RESPONDS, (ELASTICITY, "PED")),
        (ELASTICITY, f"{ELASTICITY} (PED) {RESPONDS}", RESPONDS, (ELASTICITY, "PED")),
    ],
)
def test_a_gap_hides_the_whole_term_with_its_short_form(name, text, clue, answers):
    [point] = drafted({name: text})
    assert point.questions[0].ask.endswith(f"“_____ {clue}”") and point.questions[0].answers == answers
