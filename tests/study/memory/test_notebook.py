import json

import pytest

from tests.support.books import COLONY, EXPLANATION
from tests.support.model_server import says
from yat.api import Lesson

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


@pytest.mark.parametrize("name", ["The colony", '"The colony"', "the colony:", "colony", "the-colony"])
def test_a_revision_may_name_its_point_in_several_words(reader, page, name):
    reader.chat(f"/notebook revise {name} {REVISION}", f"/notebook spell {name} draught draugh")
    assert [text for _, text in versions(reader)] == [EXPLANATION, REVISION, REVISION.replace("draught", "draugh")]


def test_a_name_that_could_end_in_two_places_is_refused(learner):
    learner.write_map(
        "".join(f'[[points]]\nid = "{t.lower().replace(" ", "-")}"\ntitle = "{t}"\n' for t in ("Hive", "Hive air"))
    )
    assert "in quotes" in learner.run("notebook", "revise", "hive", "air", "is", "kept", "warm").err
    learner.ok("notebook", "revise", "hive", "air is kept warm")
    learner.ok("notebook", "revise", "Hive", "air", "Fanning", "moves", "it")
    assert versions(learner, "hive") == [("revision", "air is kept warm")]
    assert versions(learner, "hive-air") == [("revision", "Fanning moves it")]


def test_a_hand_edit_to_an_earlier_version_leaves_the_later_one_standing(reader, page):
    def note():
        return reader.ok("notebook", "show", "the-colony", "--json").json["text"]

    reader.ok("notebook", "revise", "the-colony", REVISION)
    page.write_text(page.read_text().replace("gaps", "cracks"))
    assert note() == REVISION and versions(reader)[-1] == ("hand", EXPLANATION.replace("gaps", "cracks"))
    edited = page.read_text()
    page.unlink()
    assert note() == REVISION
    page.write_text(edited.replace("tree glue", "resin"))
    assert note() == REVISION.replace("tree glue", "resin")
    page.write_text(edited)
    assert note() == REVISION


def test_a_book_that_was_edited_is_not_replaced(reader, page):
    book = page.parents[1] / "book.md"
    reader.ok("notebook", "compile")
    reader.ok("notebook", "compile")
    book.write_text(book.read_text() + "My preface.\n")
    assert "You have edited" in reader.run("notebook", "compile").err and "My preface." in book.read_text()


def test_the_wrap_up_drops_no_note_that_it_did_not_show(reader):
    reader.chat(*COLONY)
    with Lesson("bees") as lesson:
        lesson.send("/wrap")
        reader.ok("notebook", "keep", "all")
        assert "changed in another window" in "".join(event.content for event in lesson.send("n"))
    assert reader.records("note_dropped") == []


@pytest.mark.usefixtures("terms_asked_one_way")
def test_quitting_asks_about_a_note_only_in_the_lesson_that_made_it(reader):
    assert "Keep it in your notebook?" in reader.chat(*COLONY, "/quit")[-1].text
    assert "notebook" not in reader.on(2).chat(*COLONY[:1], "/quit")[-1].text
    assert reader.verdicts()[-1] == "correct" and reader.ok("notebook", "--json").json["pending"]
