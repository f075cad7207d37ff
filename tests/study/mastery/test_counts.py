"""Each count has one definition, so every screen, report and table gives the same number."""

from collections import Counter
from datetime import date

import pytest

from tests.support.maps import facts
from tests.support.nights import consolidate
from tests.support.shared_setup import shared_setup
from yat.home.settings import Clock, load_settings
from yat.rules.mastery.counts import review_days
from yat.study.learner import Learner
from yat.study.study import Study
from yat.warehouse.connection import Warehouse


@pytest.fixture
@shared_setup
def learner(learner):
    """Of eight points, five are passed and one of those is suspended. A sixth was missed."""
    learner.write_map(facts(8))
    learner.edit_env('title = "Bees"\ngoal_date = 2027-04-01\nreviews_per_day = 2')
    learner.chat("100", "101", "102", "103", "104")
    learner.chat("/learn f5", "999", "")
    learner.ok("mastery", "suspend", "f0")
    learner.on(2)
    consolidate(learner)


def test_a_suspended_point_is_in_no_count(learner):
    mastery, (stats,) = learner.ok("mastery", "--json").json, learner.ok("stats", "--json").json["envs"]
    forecast = mastery["forecast"]
    assert (sum(mastery["counts"].values()), mastery["counts"]["explained"], mastery["suspended"]) == (7, 4, 1)
    assert (forecast["points"], forecast["explained"], stats["points_explained"]) == (7, 4, 4)
    assert learner.sql("SELECT explained FROM mastery_by_day ORDER BY day DESC LIMIT 1") == [(4,)]
    assert "gate of 4 points" in learner.ok("memory", "--json").json["summary"]["text"]
    assert "Next review" not in learner.ok("mastery", "why", "f0").out


def test_what_is_due_is_what_the_lesson_will_ask_and_the_rest_is_spread(learner):
    today, home = learner.ok("today", "--json").json, learner.home
    assert (len(today["reviews"]), today["reviews_waiting"], today["next_review"]) == (2, 3, "2027-03-03")
    assert learner.sql("SELECT sum(reviews)::INTEGER FROM review_load WHERE day <= '2027-03-02'") == [(5,)]
    loaded = Learner(home, Clock.of(load_settings(home)), Warehouse(home.warehouse))
    days = review_days(Study(loaded, loaded.envs[0]).mastery, date(2027, 3, 2), 2)
    assert Counter(day.day for day in days.values()) == {2: 2, 3: 2, 4: 1} and days["f5"].day == 2


def test_the_goal_counts_the_map_and_gives_its_estimate_apart(learner):
    chapters = (f"# Chapter {n}\n\nA **widget{n}** is a part that turns the wheel of engine {n}.\n\n" for n in range(9))
    learner.write_map("")
    learner.add_notes("".join(chapters))
    forecast = learner.ok("today", "--json").json["forecast"]
    on_map = (learner.home.root / "envs/bees/map.toml").read_text().count("[[points]]")
    assert forecast["points"] == on_map and forecast["undrafted"] > 0
    assert f"of {on_map} points explained" in " ".join(learner.ok("today").out.split())


def test_the_warehouse_too_leaves_out_the_unanswered_points_of_a_removed_source(learner):
    learner.write_map("")
    learner.add_notes()
    learner.chat("/skip")
    learner.ok("sources", "remove", "notes", "--env", "bees")
    consolidate(learner)
    suspended = learner.ok("mastery", "--json").json["suspended"]
    assert suspended > 0 and learner.sql("SELECT count(*) FROM points WHERE suspended") == [(suspended,)]


def test_a_map_that_grows_as_it_is_listed_says_so(learner):
    learner.add_notes()
    assert "the map has grown from 7 to 12 points" in " ".join(learner.ok("mastery").err.split())
    assert learner.ok("mastery").err == ""
