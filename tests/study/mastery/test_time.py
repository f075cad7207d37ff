"""When a day ends, how soon a review may come, and what becomes of a lesson under a wrong clock."""

import itertools
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.maps import facts
from tests.support.nights import consolidate
from yat.rules import clock_errors
from yat.rules.mastery.practice import Practice


@pytest.fixture
def at(learner, monkeypatch):
    learner.write_map(facts(2))

    def set_clock(moment):
        monkeypatch.setenv("YAT_NOW", moment)
        return learner

    return set_clock


def reviews(learner):
    return {row["point"]: row["next_review"] for row in learner.ok("mastery", "--json").json["points"]}


def due(learner):
    return [row["point"] for row in learner.ok("today", "--env", "bees", "--json").json["reviews"]]


@pytest.mark.parametrize("after_2037", [False, True])
@pytest.mark.parametrize(("gate", "soon"), [("01T23:58", "02T00:01"), ("02T03:58", "02T04:01")])
def test_a_review_needs_time_to_have_passed(at, gate, soon, after_2037):
    if after_2037:
        at("2037-01-01T09:00").chat()
    at(f"2027-03-{gate}").chat("100")
    learner = at(f"2027-03-{soon}")
    assert due(learner) == []
    learner.chat("/quiz 1", "100", "/quiz 1", "100")
    assert learner.verdicts() == ["correct"] * 3 and learner.states()["f0"] == "explained"
    assert "Recalled" in at("2027-03-03T09:00").chat("100")[1].text


def test_a_review_comes_later_on_the_same_morning(at):
    at("2027-03-02T03:00").chat("100")
    assert due(at("2027-03-02T08:00")) == [] and due(at("2027-03-02T09:00")) == ["f0"]


def test_the_days_end_neither_closes_a_fresh_mistake_nor_washes_a_hint_away(at):
    at("2027-03-02T03:58").chat("7", "", "/hint")
    learner = at("2027-03-02T04:01")
    learner.chat("/learn f0", "100", "/learn f1", "101")
    assert set(learner.states().values()) == {"introduced"}
    assert len(learner.ok("practice", "mistakes", "--json").json) == 1


@pytest.mark.parametrize("wrong", ["2037-06-01", "2027-04-01", "2001-01-01"])
def test_a_lesson_under_a_wrong_clock_is_kept_and_comes_back_in_time(at, wrong):
    at("2027-03-01T09:00").chat("/skip")
    learner = at(f"{wrong}T09:00")
    learner.chat("/learn f0", "100", "/learn f1", "7")
    consolidate(learner)
    assert reviews(at("2027-03-02T09:00")) == {"f0": "2027-03-03", "f1": None} and due(learner) == []
    consolidate(learner)
    assert dict(learner.sql("SELECT point, next_review FROM points")) == reviews(learner)
    assert due(at("2027-03-03T09:00")) == ["f1", "f0"]
    _, closed, recalled = learner.chat("101", "100")
    assert "That miss is closed" in closed.text and "Recalled" in recalled.text
    fresh = reviews(learner)
    assert fresh == {"f0": "2027-03-06", "f1": "2027-03-04"}
    consolidate(learner)
    assert dict(learner.sql("SELECT point, next_review FROM points")) == fresh
    learner.home.warehouse.unlink()
    assert reviews(learner) == fresh


def test_a_clock_that_was_far_back_leaves_the_earlier_schedule_as_it_was(at):
    for day in (1, 2, 5):
        learner = at(f"2027-03-0{day}T09:00")
        learner.chat("100", "/skip")
    before = reviews(learner)
    at("2001-01-01T09:00").chat()
    assert reviews(at("2027-03-06T09:00")) == before == {"f0": "2027-03-12", "f1": None}


@given(st.lists(st.sampled_from([0, 0, 0, 30, 3650, -9000]), min_size=1, max_size=12))
def test_counted_days_never_go_back_and_end_today(errors):
    practice, start = Practice(), date(2027, 3, 1)
    for place, error in enumerate([*errors, 0]):
        clock_errors.begin_day(practice, today := start + timedelta(3 * place + error))
    counted = [day.counted for day in practice.days]
    assert counted[-1] == today and all(b - a >= timedelta(-2) for a, b in itertools.pairwise(counted))
