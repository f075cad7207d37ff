"""A correction reaches the course even when most of the old sentence stays."""

import pytest

from tests.support.books import FAULTS
from yat.rules.drafting.map_revision import corrects

IONS = """An **anion** is an atom that carries a positive charge.

A **cation** is an atom that carries a negative charge."""
BEFORE = f"{(FAULTS / 'bio-v1.md').read_text()}\n{IONS}\n"
TERMS = ["osmosis", "lysosome", "nucleus", "anion", "cation"]


def corrected(learner, *replacements, before=BEFORE):
    learner.add_notes(before)
    learner.chat(*TERMS)
    for old, new in replacements:
        assert old in before
        before = before.replace(old, new)
    learner.on(2).add_notes(before)
    return {name: state for name, state in learner.states().items() if name != "cells"}


def all_explained_but(*changed, gone=None):
    return {term: "explained" for term in TERMS if term != gone} | dict.fromkeys(changed, "introduced")


def test_a_word_in_front_of_a_term_makes_it_another_key(learner):
    states = corrected(learner, ("**Osmosis", "**Reverse osmosis"))
    assert states == all_explained_but("reverse-osmosis", gone="osmosis")


TABLE = """| Term | Meaning |\n|---|---|\n| Frame | a fixed-size block of physical memory |
| Dirty bit | a flag showing that a page was written since it was loaded |
| Cache | a small and fast store of recent address translations |"""


@pytest.mark.parametrize(
    ("old", "new", "states"),
    [
        ("| Frame", "| Page frame", {"page-frame": "introduced"}),
        ("block of physical", "block of the physical", {"frame": "explained"}),
        ("a small and", "a tiny, costly and", {"frame": "explained"}),
    ],
)
def test_a_row_of_a_table_is_corrected_by_itself(learner, old, new, states):
    learner.add_notes(TABLE)
    learner.answer_all("next")
    learner.on(2).add_notes(TABLE.replace(old, new))
    assert learner.states() == states | {"dirty-bit": "explained", "cache": "explained", "notes": "introduced"}
    assert not any("|" in question["prompt"] for question in learner.answer_all("next"))


def test_a_term_that_is_struck_out_gives_way_to_the_one_beside_it(learner):
    states = corrected(learner, ("**lysosome**", "~~lysosome~~ **ribosome**"))
    assert states == all_explained_but("ribosome", gone="lysosome")
    assert "The ribosome is the organelle" in learner.ok("page", "notes:s1").out


def test_a_sentence_that_is_struck_out_is_no_option_of_another_question(learner):
    line = "An **anion** is an atom that carries a positive charge."
    corrected(learner, (line, f"~~{line}~~"))
    asked = "".join(reply.text for reply in learner.chat("/quiz 20", *["/skip"] * 19))
    assert "Which of these is said of" in asked and "positive charge" not in asked


@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_sentence_that_is_now_denied_is_not_asked_as_it_was(learner):
    corrected(learner, ("The **lysosome**", "It is a myth that the lysosome"))
    prompts = [question["prompt"] for question in learner.answer_all("next")]
    assert prompts and not any("“The _____ is the organelle" in prompt for prompt in prompts)


@pytest.mark.parametrize(("one", "other"), [("positive", "negative"), ("borrowed", "spare")])
def test_definitions_that_were_swapped_are_both_learned_again(learner, one, other):
    before = BEFORE.replace("positive", one).replace("negative", other)
    states = corrected(learner, (one, "swapped"), (other, one), ("swapped", other), before=before)
    assert states == all_explained_but("anion", "cation")


@pytest.mark.parametrize(
    ("old", "new", "term"),
    [
        ("towards more", "towards less", "osmosis"),
        ("stores", "does not store", "nucleus"),
        ("builds", "destroys", "lysosome"),
    ],
)
def test_a_definition_that_is_reversed_is_learned_again(learner, old, new, term):
    assert corrected(learner, (old, new)) == all_explained_but(term)


@pytest.mark.parametrize("wrong", ["rises when its price rises", "rises when its price falls"])
def test_a_correction_counts_though_the_sentence_has_the_word_twice(wrong):
    assert corrects(f"Demand for a good {wrong}.", "Demand for a good falls when its price rises.")
    assert not corrects("Demand falls when price rises.", "Demand falls when the price rises.")


def test_a_slip_of_spelling_is_nothing_to_learn_again(learner):
    before = BEFORE.replace("proteins", "protiens")
    assert corrected(learner, ("protiens", "proteins"), before=before) == all_explained_but()


def test_an_edit_in_media_that_a_new_version_displaces_is_kept_and_named(learner):
    learner.add_notes(BEFORE)
    learner.write("home/media/bees/notes.md", BEFORE + "\nMy margin note.\n")
    told = " ".join(learner.add_notes(BEFORE.replace("lysosome", "ribosome")).out.split())
    (kept,) = [path for path in learner.home.root.rglob("*.md") if "margin note" in path.read_text()]
    assert "You had edited" in told and kept.name in told.replace(" ", "")
