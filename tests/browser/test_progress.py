"""Weak topics, the mistake book, the map and the history."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.books import COLONY
from tests.support.publishing import publish


def test_a_weak_topic_is_practised_in_one_click_and_its_mistake_takes_a_correction(student, open_tab):
    student.chat("headwind")
    student.on(2)
    tab = open_tab()
    tab.follow("1 open mistake")
    tab.sees("You said")
    tab.unfold("Write what you will remember")
    tab.fill("What you will remember", "speed over the ground")
    tab.press("Save")
    tab.sees("Saved in your mistake book.")
    tab.unfold("Show the answer")
    tab.sees("speed over the ground")
    tab.follow("Overview")
    tab.press("Practise")
    tab.sees("Quiz")
    tab.sees("covers ground", tab.latest)


def test_the_mistake_book_keeps_each_missed_question_and_asks_one_again(student, open_tab):
    student.chat("/exercise 1 of 1", "99 m/s", "/exercise 2 of 1", "98 m")
    tab = open_tab()
    tab.follow("open mistake")
    tab.sees("You said “99 m/s”")
    tab.sees("You said “98 m”")
    first = tab.main.get_by_role("region", name="Mistake 2")
    words = first.locator(".book-text").inner_text()
    tab.press("Try it again", first)
    tab.sees(words, tab.latest)


@pytest.mark.usefixtures("terms_asked_one_way")
def test_the_map_replays_a_day_and_a_click_shows_a_points_answers(reader, open_tab):
    reader.chat(*COLONY)
    reader.on(2).chat("drone", "propolis")
    publish(reader)
    tab = open_tab("subjects/bees/progress/map", timezone_id="America/Los_Angeles")
    tab.follow("drone: recalled")
    evidence = tab.main.get_by_role("region", name="drone")
    tab.sees("reviewed: correct", evidence)
    tab.sees("“drone”", evidence)
    tab.main.get_by_role("slider", name="Replay").press("ArrowLeft")
    expect(tab.link("drone: explained")).to_be_visible()
    tab.lacks("reviewed: correct")
    tab.sees("1 Mar 2027")
    tab.page.reload()
    expect(tab.link("drone: explained")).to_be_visible()
    tab.follow("History")
    expect(tab.main.get_by_role("img", name="A calendar of lessons")).to_contain_text("Mon 1 Mar 2027: 3 right")
    tab.sees("100% of 2")


def test_the_map_does_not_name_a_term_that_is_due(reader, open_tab):
    reader.chat("drone")
    reader.on(2)
    tab = open_tab("subjects/bees/progress/map")
    tab.follow("(a term to recall): explained")
    tab.sees("would give away a question that is coming")
    assert "drone" not in tab.page.content()


def test_the_charts_bring_themselves_up_to_date_and_every_screen_gives_one_count(reader, open_tab):
    tab = open_tab("subjects/bees/progress/history")
    tab.sees("No lesson is in the charts yet.")
    reader.chat(*COLONY)
    tab.page.reload()
    tab.sees("3 explained")
    assert reader.sql("SELECT count(*) FROM attempts") == [(3,)]
    tab.follow("Map")
    tab.follow("propolis: explained")
    tab.press("Stop asking it")
    for screen in ("Map", "History", "Overview"):
        tab.follow(screen)
        tab.sees("2 explained")
    tab.go("Today")
    tab.sees(re.compile(r"2 of .* points passed"))
    reader.ok("forget", "env", "bees", "--yes")  # the open app does not stand in its way
    tab.page.reload()
    tab.sees("Bring a book")
