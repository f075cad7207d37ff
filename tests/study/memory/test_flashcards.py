"""What `yat anki export` puts in a deck. tests/peers imports it with Anki's own library."""

import html
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from tests.support.books import COLONY, EXPLANATION
from yat.connectors.apps.anki_html import as_html


def exported(learner):
    """By id: the tag, and then the fields."""
    learner.ok("anki", "export", learner.folder / "deck.apkg")
    with ZipFile(learner.folder / "deck.apkg") as package, closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(package.read("collection.anki2"))
        rows = database.execute("SELECT guid, tags, flds FROM notes").fetchall()
    return {guid: (tags.strip(), *fields.split("\x1f")) for guid, tags, fields in rows}


@pytest.mark.usefixtures("terms_asked_one_way")
def test_the_cards_are_the_learners_own_work_with_locations(reader):
    reader.chat(*COLONY, "/notebook keep all", "<b>tango</b>", "n", "/skip", "/skip")
    cards = exported(reader)
    by_tag = {card[0]: card for card in cards.values()}
    assert by_tag["yat::note"][2] == EXPLANATION
    assert by_tag["yat::mistake"][2] == "waggle dance"
    assert "&lt;b&gt;tango" in by_tag["yat::mistake"][3]
    assert all(card[4].startswith("Keeping bees, ") for card in cards.values())
    assert "swarm" not in str(cards), "it was skipped, and never answered"

    reader.ok("mastery", "rename", "drone", "male-bee")
    assert len(reader.on(2).answer_all("next")) >= 4
    while reader.ok("practice", "--json").json["question"]:
        reader.ok("practice", "skip")
    later = exported(reader)
    assert cards.keys() <= later.keys()
    assert len({card[1] for card in later.values()}) == len(later), "a review or a rename adds no second card"


def test_it_is_no_way_to_look_up_an_open_test(reader):
    reader.chat(*COLONY[:2])
    assert "propolis" in str(exported(reader))
    reader.on(2).ok("practice", "test")
    outcome = reader.run("anki", "export", reader.folder / "other.apkg")
    assert "2 left out" in outcome.err
    assert not (reader.folder / "other.apkg").exists()


def test_it_replaces_no_other_kind_of_file(reader):
    reader.chat("drone")
    assert reader.run("anki", "export", reader.folder / "notes.md").code == 2
    assert "# Keeping bees" in (reader.folder / "notes.md").read_text()


def test_a_notes_markdown_is_formatted(reader):
    reader.chat(*COLONY, "/notebook keep all")
    reader.ok("notebook", "revise", "the-colony", "**Males** breed:\n\n- no `sting`\n- $x^2$ of them")
    (back,) = [card[2] for card in exported(reader).values() if card[0] == "yat::note"]
    assert back == (
        r"<p><strong>Males</strong> breed:</p><ul><li>no <code>sting</code></li><li>\(x^2\) of them</li></ul>"
    )


@pytest.mark.parametrize(
    "text", ["“_____, or _____.”", "__init__", "2*3*4", "2**3**2", "*args, **kwargs", r"\d\.\\", "a[i](x)", "$5 or $6"]
)
def test_what_only_looks_like_markdown_stays_as_typed(text):
    assert html.unescape(as_html(text)) == text


def test_a_card_fetches_and_plays_nothing():
    shown = as_html("![a bee](http://127.0.0.1:9/b.png) <img src=x> [sound:a.mp3] $[sound:a.mp3]$ [b](https://b.test)")
    assert "<img" not in shown and "[sound" not in shown and "a bee" in shown and "b (https://b.test)" in shown


def test_the_place_on_the_front_of_a_card_does_not_name_its_answer(learner):
    learner.add_notes("# Bees\n\n## Drones\n\nA *drone* is a male bee whose only work is to mate with a young queen.\n")
    learner.chat("drone")
    (card,) = exported(learner).values()
    assert card[2] == "drone" and card[4].startswith("Bees") and "drone" not in card[4].lower()
