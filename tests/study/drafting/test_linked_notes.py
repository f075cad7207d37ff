"""Prerequisites and cards follow a vault as its notes are edited, renamed and deleted."""

import pytest

from tests.support.maps import points
from yat.pipeline.nightly import run_nightly

OSMOSIS = "The movement of water across a membrane, which is a kind of [[Spreading]].\n"
SPREADING = "The drift of particles from where they are crowded.\n"


@pytest.fixture
def vault(learner):
    learner.write("vault/Osmosis.md", OSMOSIS)
    learner.write("vault/Spreading.md", SPREADING)
    learner.write("vault/Turgor.md", "The pressure of water against the wall of a cell.\n")
    learner.ok("add", learner.folder / "vault", "--env", "bees")
    return learner.folder / "vault"


def night(learner, day=2):
    assert not run_nightly(learner.on(day).home).problems


def required(learner):
    return {name: point.requires for name, point in points(learner).items() if not point.lost}


def test_the_lesson_begins_with_the_note_that_is_linked_to_and_hides_its_name(learner, vault):
    opener, *_ = learner.chat("spreading", "osmosis")
    assert "drift of particles" in opener.of("question") and "spreading" not in opener.of("question").lower()
    assert learner.verdicts() == ["correct", "correct"] and required(learner)["osmosis"] == ("spreading",)


def test_the_hint_on_a_notes_name_is_one_for_a_term(learner, vault):
    assert "one word" in learner.chat("/hint")[1].text


def test_a_note_that_is_asked_for_out_of_turn_is_not_held_up(learner, vault):
    assert "movement of water" in learner.chat("/goto Osmosis")[1].of("question")
    assert required(learner)["osmosis"] == ("spreading",)


def test_a_renamed_note_is_asked_by_its_new_name_and_keeps_its_history(learner, vault):
    learner.chat("spreading")
    (vault / "Spreading.md").rename(vault / "Diffusion.md")
    (vault / "Osmosis.md").write_text(OSMOSIS.replace("Spreading", "Diffusion"))
    night(learner)
    assert required(learner) == {"diffusion": (), "osmosis": ("diffusion",), "turgor": ()}
    assert points(learner)["diffusion"].questions[0].answers == ("Diffusion",)
    assert learner.states()["diffusion"] == "introduced"  # since that name has yet to be given as an answer
    assert learner.sql("SELECT kind FROM mastery_events WHERE point = 'diffusion' ORDER BY seq") == [
        ("introduced",),
        ("explained",),
        ("changed",),
    ]


@pytest.mark.parametrize("name", ["Lecture 3 - Spreading", "Spreading v2", "spreading"])
def test_a_new_name_with_the_same_term_keeps_the_gate(learner, vault, name):
    learner.chat("spreading")
    (vault / "Spreading.md").rename(vault / f"{name}.md")
    night(learner)
    assert learner.states()["spreading"] == "explained"


@pytest.mark.parametrize("rewritten", ["", "Nothing here yet, sorry."])
def test_a_prerequisite_goes_with_its_text(learner, vault, rewritten):
    night(learner, 1)
    assert required(learner)["osmosis"] == ("spreading",)
    (vault / "Spreading.md").write_text(rewritten) if rewritten else (vault / "Spreading.md").unlink()
    night(learner)
    assert {name: point.requires for name, point in points(learner).items()} == {"osmosis": (), "turgor": ()}
    assert "movement of water" in learner.chat()[0].of("question")


def test_links_that_are_turned_around_make_no_circle(learner, vault):
    night(learner, 1)
    (vault / "Osmosis.md").write_text(OSMOSIS.replace("[[Spreading]]", "flow"))
    (vault / "Spreading.md").write_text(f"{SPREADING}\nIt is easiest to see in [[Osmosis]].")
    night(learner)
    assert required(learner) == {"osmosis": (), "spreading": ("osmosis",), "turgor": ()}


def test_a_circle_among_some_notes_does_not_keep_the_others_from_following_their_links(learner, vault):
    def write(name, meaning, link=""):
        learner.write(f"vault/{name}.md", f"The {meaning} of a leaf in summer.\n\n{link and f'It needs [[{link}]].'}")

    write("Zeta", "green colour")
    write("Beta", "waxy coat", "Zeta")
    write("Gamma", "toothed edge", "Beta")
    write("Delta", "thin stalk", "Gamma")
    night(learner, 1)
    write("Zeta", "green colour", "Delta")
    write("Osmosis", "water uptake", "Turgor")
    night(learner)
    assert required(learner)["osmosis"] == ("turgor",)


def test_a_card_follows_its_line(learner):
    def asked():
        return [(p["title"], p["state"]) for p in learner.ok("mastery", "--json").json["points"]]

    note = learner.write("vault/a.md", "Words.\n\nWhat stores DNA::nucleus\n")
    other = learner.write("vault/b.md", "Other words.\n")
    learner.ok("add", note.parent, "--env", "bees")
    learner.chat("nucleus")
    note.write_text("Words.\n")
    other.write_text("Other words.\n\nWhat stores DNA::nucleus\n")
    night(learner)
    assert asked() == [("What stores DNA", "explained")]
    other.write_text("Other words.\n\nWhat stores the DNA::nucleus\n")
    night(learner, 3)
    assert asked() == [("What stores the DNA", "explained")]
    other.write_text("Other words.\n")
    night(learner, 4)
    assert asked() == []


def test_a_note_that_was_studied_by_its_headings_keeps_its_history_as_one_chapter(learner):
    note = learner.write("vault/Cells.md", f"## Water\n**Osmosis** is {OSMOSIS.lower()}## Air\nIt is thin.")
    learner.ok("add", note, "--env", "bees")
    learner.chat("osmosis")
    assert points(learner)["osmosis"].unit == "Water"
    note.write_text(note.read_text() + "\n## Examples\nRaisins swell.")
    learner.ok("add", note, "--env", "bees")
    assert (points(learner)["osmosis"].unit, learner.states()["osmosis"]) == ("Cells", "explained")


@pytest.mark.parametrize("name", ["Spreading FINAL", "Spreading (old)", "Spreading 2", "03 Spreading"])
def test_a_note_that_is_renamed_as_a_version_keeps_its_key(learner, vault, name):
    learner.chat("spreading")
    (vault / "Spreading.md").rename(vault / f"{name}.md")
    night(learner)
    assert points(learner)["spreading"].questions[0].answers[0] == "Spreading"
    assert learner.states()["spreading"] == "explained" and "\n4 " not in learner.ok("mastery").out  # units


PLASMID = "**Vector** is a plasmid used to carry a gene into a cell.\n"
CARRIER = "**Vector** is an organism that carries a disease between hosts.\n"


@pytest.fixture
def senses(learner):
    learner.write("vault/Cloning.md", PLASMID)
    learner.write("vault/Disease.md", CARRIER)
    learner.write("vault/Revision.md", "A **vector** is a plasmid that carries genes into cells.\n")
    learner.ok("add", learner.folder / "vault", "--env", "bees")
    learner.chat("vector", "vector")
    return learner.folder / "vault"


def test_each_meaning_of_a_term_is_a_point_whose_question_says_which_is_wanted(learner, senses):
    assert learner.verdicts() == ["correct", "correct"] and list(points(learner)) == ["vector", "vector-2"]
    asked = [turn.of("question") for turn in learner.on(2).chat("/skip")]
    assert "goes with “plasmid”" in asked[0] and "goes with “organism”" in asked[1]


def test_each_meaning_keeps_its_own_history_as_the_notes_change(learner, senses):
    (senses / "Cloning.md").write_text(PLASMID.replace("a gene", "a new gene"))
    (senses / "Disease.md").write_text(f"{CARRIER}\nMosquitoes, for one.")
    night(learner)
    assert {name: point.stem for name, point in points(learner).items()} == {"vector": "Cloning", "vector-2": "Disease"}
    (senses / "Cloning.md").unlink()
    (senses / "Revision.md").unlink()
    night(learner, 3)
    assert [name for name, point in points(learner).items() if not point.lost] == ["vector-2"]


def test_either_of_two_terms_with_one_clue_is_right(learner):
    for name in ("Apoptosis", "Autolysis"):
        learner.write(f"vault/{name}.md", f"The death of a cell by its own means.\n\n#{name}")
    learner.ok("add", learner.folder / "vault", "--env", "bees")
    learner.ok("mastery", "draft")
    learner.chat("autolysis", "apoptosis")
    assert learner.verdicts() == ["correct", "correct"]
