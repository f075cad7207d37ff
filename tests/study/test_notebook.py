import json

import pytest

from tests.support.books import COLONY, EXPLANATION
from tests.support.model_server import says

REVISION = "Males exist to breed, and tree glue keeps the draught out."


@pytest.fixture
def page(reader):
    reader.chat(*COLONY, "/wrap", "y")
    return reader.home.root / "envs" / "bees" / "notebook" / "the-colony.md"


def versions(learner, point="the-colony"):
    return [(v["origin"], v["text"]) for v in learner.ok("notebook", "show", point, "--json").json["versions"]]


def test_an_explanation_is_pending_until_it_is_kept_and_cites_its_gate(reader):
    reader.chat(*COLONY)
    (pending,) = reader.ok("notebook", "--json").json["pending"]
    assert pending["record_id"] == reader.records("gate_judged")[-1]["id"] and pending["self_assessed"]
    assert not list(reader.home.root.rglob("notebook/*"))
    (kept,) = reader.ok("notebook", "keep", "all", "--json").json["pages"]
    assert kept["text"] == EXPLANATION and reader.records("note_kept")[0]["cites"] == [pending["record_id"]]


def test_a_dropped_explanation_leaves_no_page(reader):
    reader.chat(*COLONY, "/wrap", "n")
    report = reader.ok("notebook", "--json").json
    assert report["pages"] == report["pending"] == [] and reader.states()["the-colony"] == "explained"


def test_hand_edits_are_picked_up_once_and_the_page_is_only_appended_to(reader, page):
    edited = page.read_text().replace("gaps", "cracks").replace("\n", "\r\n").encode("utf-8-sig")
    page.unlink()
    moved = page.with_name("Who lives there.md")
    moved.write_bytes(edited)
    reader.ok("notebook", "revise", "the-colony", REVISION)
    reader.ok("notebook", "spell", "the-colony", "draught", "draugh")
    assert [origin for origin, _ in versions(reader)] == ["gate", "hand", "revision", "spelling"]
    assert moved.read_bytes().startswith(edited) and REVISION in moved.read_text() and not page.exists()


@pytest.mark.parametrize(
    "change",
    [
        ["spell", "the-colony", "males", "females only"],
        ["spell", "the-colony", "glue", "wax"],
        ["spell", "the-colony", "for", "nor"],
        ["revise", "the-colony", "A drone is a male bee whose only work is to mate with a young queen."],
    ],
)
def test_a_rewrite_is_no_spelling_fix_and_the_sources_words_are_no_revision(reader, page, change):
    before = page.read_bytes()
    assert reader.run("notebook", *change).code == 1
    assert page.read_bytes() == before and versions(reader) == [("gate", EXPLANATION)]


def test_a_review_is_questions_only_and_changes_nothing(reader, page, model):
    before = page.read_bytes()
    model.script = [says(json.dumps({"questions": ["Write this: drones cannot sting. Agreed?"]}))] * 2
    refused = reader.ok("notebook", "review", "the-colony", "--json").json["questions"]
    assert refused and all(question.endswith("?") and "sting" not in question for question in refused)
    model.script = [says(json.dumps({"questions": ["Mate with whom?"]}))]
    assert reader.ok("notebook", "review", "the-colony", "--json").json["questions"] == ["Mate with whom?"]
    assert page.read_bytes() == before


def test_the_book_follows_the_roadmap_leaves_gaps_and_replaces_no_other_file(reader, page):
    reader.ok("mastery")
    reader.edit_env('title = "Bees"\nunits = ["Swarming", "The colony"]')
    book = reader.folder / "book.md"
    report = reader.ok("notebook", "compile", "--out", book, "--json").json
    text = book.read_text()
    assert (report["written"], report["gaps"], text.count("*Gap")) == (1, 4, 4)
    assert text.index("## Swarming") < text.index(EXPLANATION) and "self-assessed" in text and "male bee" not in text
    book.write_text("Mine.")
    assert reader.run("notebook", "compile", "--out", book).code == 1 and book.read_text() == "Mine."
