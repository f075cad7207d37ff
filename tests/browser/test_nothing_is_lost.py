"""Back, a reload, a second tab, a restart of the server and the next day."""

import signal

import pytest
from playwright.sync_api import expect

from tests.support.books import COLONY, EXPLANATION


def test_every_question_has_an_address_that_still_works_the_next_day(reader, open_tab):
    tab = open_tab()
    tab.begin()
    first = tab.page.url
    tab.say("drone")
    second = tab.page.url
    assert [first, second] == [
        f"{tab.server.url}subjects/bees/questions/{record['id']}" for record in reader.records("question_asked")
    ]
    tab.open(first)
    tab.sees("You said “drone”: correct")
    tab.press("Back to your lesson")
    assert tab.page.url == second
    reader.on(2)
    tab.server.restart()
    tab.open(second)
    tab.sees("is called _____")
    assert "propolis" not in tab.page.content()
    tab.press("Start today's lesson")
    expect(tab.box).to_be_visible()
    assert [record["day"] for record in reader.records("lesson_opened")] == ["2027-03-01", "2027-03-02"]


def test_a_half_typed_answer_outlasts_a_reload_back_and_a_second_tab(reader, open_tab):
    tab = open_tab()
    tab.begin()
    tab.box.press_sequentially("dro")
    tab.page.reload()
    expect(tab.box).to_have_value("dro")
    tab.go("Plan")
    tab.page.go_back()
    expect(tab.box).to_have_value("dro")
    tab.sees("_____ is a male bee", tab.latest)
    assert "drone" not in tab.page.content()
    second = open_tab(tab.page.url)
    expect(second.box).to_have_value("dro")
    second.say("drone")
    tab.sees("Correct", tab.latest)
    expect(tab.box).to_have_value("")
    tab.page.reload()
    expect(tab.box).to_have_value("")
    assert reader.verdicts() == ["correct"] and len(reader.records("lesson_opened")) == 1


def test_another_browser_that_is_behind_answers_nothing_and_keeps_its_words(reader, open_tab):
    first = open_tab()
    first.begin()
    second = open_tab(first.page.url, locale="en-GB")
    first.say("drone")
    second.say("a drone")
    second.sees("moved on in another tab")
    second.sees("is called _____", second.latest)
    expect(second.box).to_have_value("a drone")
    assert reader.verdicts() == ["correct"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_a_lesson_goes_on_after_a_restart_of_the_server(reader, open_tab, how):
    tab = open_tab()
    tab.begin()
    tab.say("drone")
    assert tab.server.stop(how) == ""
    tab.say("propolis")
    tab.sees("yat is not running")
    tab.server.restart()
    if how == signal.SIGKILL:
        tab.page.reload()
    expect(tab.box).to_have_value("propolis")
    tab.press("Send")
    tab.sees("in your own words", tab.latest)
    expect(tab.main.locator(".said")).to_have_text(["drone", "propolis"])
    assert list(reader.states().values())[:2] == ["explained"] * 2 and len(reader.records("lesson_opened")) == 1


def test_a_half_written_form_is_kept_until_the_server_has_taken_it(reader, open_tab):
    reader.chat(*COLONY, "/notebook keep all")
    tab = open_tab("subjects/bees/notebook")
    note = tab.main.get_by_label("Your note")
    tab.unfold("Edit")
    note.fill("half a thought")
    tab.page.reload()
    expect(note).to_have_value("half a thought")
    note.fill(f"{EXPLANATION}, and more")
    tab.button("Save", tab.main.get_by_role("region", name="The colony")).click()
    tab.sees("Saved in your notebook.")
    tab.page.reload()
    tab.lacks("Saved in your notebook.")
    expect(note).to_be_hidden()
