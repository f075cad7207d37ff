"""The learner's notes, and what yat remembers of them."""

import pytest

from tests.support.books import COLONY, EXPLANATION
from tests.support.maps import facts
from tests.support.nights import run_jobs
from tests.support.retros import retro
from yat.home.settings import Clock
from yat.records import kinds
from yat.records.journal import Journal
from yat.retro.profile_proposals import propose_profile


@pytest.mark.parametrize(("button", "pages"), [("Keep", 1), ("Drop", 0)])
def test_a_pending_note_is_settled_and_an_open_lesson_does_not_offer_it_again(reader, open_tab, button, pages):
    reader.chat(*COLONY)
    tab = open_tab()
    tab.press("Start")
    tab.go("Notebook")
    tab.press(f"{button}: The colony")
    tab.go("Study")
    tab.choose("Finish the lesson")
    tab.sees("Lesson saved")
    notebook = reader.ok("notebook", "--json").json
    assert (len(notebook["pages"]), notebook["pending"]) == (pages, [])


def test_notes_are_edited_written_and_exported(reader, open_tab):
    reader.chat(*COLONY, "/notebook keep all")
    tab = open_tab("subjects/bees/notebook")
    tab.unfold("Edit")
    tab.fill("Your note", "Males mate, and resin seals.")
    tab.press("Save")
    tab.unfold("Write a note")
    tab.main.get_by_label("It is about").select_option(label="drone")
    tab.fill("In your own words", "He has no sting.")
    tab.press("Save the note")
    with tab.page.expect_download() as download:
        tab.link("Export").click()
    exported = download.value.path().read_text()
    assert "Males mate, and resin seals." in exported and "He has no sting." in exported


def test_a_note_that_answers_a_review_is_folded_and_in_a_lesson_it_costs_the_credit(reader, open_tab):
    reader.chat(*COLONY)
    reader.on(2)
    tab = open_tab("subjects/bees/notebook")
    tab.sees("Show this note")
    tab.lacks(EXPLANATION)
    tab.go("Today")
    tab.press("Start")
    tab.go("Notebook")
    assert EXPLANATION not in tab.page.content()
    tab.open("search?q=sticky+resin")
    tab.sees("other question")
    tab.press("Look anyway")
    tab.go("Study")
    tab.press("Skip")
    tab.sees("what “propolis” means", tab.latest)
    tab.say("a glue from trees that closes gaps")
    tab.press("Yes")
    tab.sees("Correct", tab.latest)
    assert "recalled" not in reader.states().values()


def test_what_is_remembered_shows_its_evidence_and_is_corrected_and_deleted(reader, open_tab):
    reader.chat("/ask my uncle kept bees, what is a hive?")
    noted = kinds.FactNoted(type="learning", text="Their aunt kept bees", quote="uncle", by="model:m")
    Journal(reader.home.tracker, Clock(), "test").append(
        noted, env="bees", cites=[reader.records("learner_said")[0]["id"]]
    )
    tab = open_tab()
    tab.go("Memory")
    tab.follow("See the evidence", tab.main.get_by_role("listitem").filter(has_text="Their aunt"))
    tab.sees("my uncle kept bees")
    tab.unfold("Correct it")
    tab.fill("What yat should remember", "My uncle had hives")
    tab.press("Save")
    tab.lacks("Their aunt")
    tab.follow("See the evidence", tab.main.get_by_role("listitem").filter(has_text="My uncle had hives"))
    tab.sees("In your own words")
    tab.press("Delete it from memory")
    tab.sees("out of memory")
    tab.lacks("My uncle had hives")


def test_a_profile_line_is_accepted_on_its_evidence_corrected_and_deleted_and_a_retro_is_read(learner, open_tab):
    def lines():
        return [(line["status"], line["text"]) for line in learner.ok("profile", "--json").json]

    learner.write_map(facts(30))
    for day in (1, 2):
        learner.on(day).chat("/hint", "/skip", "give me a hint", "/skip")
    run_jobs(learner.home, propose_profile)
    retro(learner)
    tab = open_tab()
    tab.follow("1 proposed line")
    tab.follow("See the evidence")
    tab.sees("“give me a hint”")
    tab.page.go_back()
    tab.press("Accept")
    assert [status for status, _ in lines()] == ["accepted"]
    tab.unfold("Correct or delete it")
    tab.main.get_by_role("textbox", name="The line").fill("Let me try first")
    tab.press("Save")
    assert lines() == [("stated", "Let me try first")]
    tab.unfold("Correct or delete it")
    tab.press("Delete it")
    tab.sees("It has no lines yet.")
    tab.follow("Retros")
    tab.sees("2027-03-02", tab.main.get_by_role("region", name="The report"))
