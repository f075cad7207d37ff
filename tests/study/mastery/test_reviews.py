"""Reviews as they reach a learner: their cap, their order, and the view of an earlier day."""

from itertools import pairwise

import pytest

from tests.support.maps import facts


def today(learner, *options):
    return learner.ok("today", "--json", *options).json


def test_a_month_away_gives_a_capped_and_mixed_day_and_moves_no_date(learner):
    learner.edit_env('title = "Bees"\nreviews_per_day = 4')
    learner.write_map(facts(8, units=2))
    learner.chat(*(100 + n for n in range(8)))
    report = today(learner.on(31))
    assert (len(report["reviews"]), report["reviews_waiting"]) == (4, 4)
    assert all(first["unit"] != second["unit"] for first, second in pairwise(report["reviews"]))
    assert len(learner.answer_all("next")) == 4
    dates = [point["next_review"] for point in learner.ok("mastery", "--json").json["points"]]
    assert sorted(dates) == ["2027-03-02"] * 4 + ["2027-04-03"] * 4


def test_a_suspended_point_is_not_asked_until_it_is_brought_back(learner):
    learner.write_map(facts(1))
    learner.chat("100")
    learner.ok("mastery", "suspend", "f0")
    assert today(learner.on(2))["reviews"] == [] and learner.chat()[0].of("question") == ""
    learner.ok("mastery", "unsuspend", "f0")
    assert [review["due"] for review in today(learner)["reviews"]] == ["2027-03-02"]


def test_why_cites_the_record_behind_each_event_and_as_of_goes_back(learner):
    learner.write_map(facts(1))
    for day, answer in [(1, "100"), (2, "one hundred"), (5, "7")]:
        learner.on(day).chat(answer)
    kinds = {record["id"]: record["kind"] for record in learner.records()}
    assert [(e["kind"], kinds[e["record_id"]], e["words"]) for e in learner.point("f0")["events"]] == [
        ("introduced", "question_asked", None),
        ("explained", "gate_judged", "100"),
        ("reviewed", "answer_graded", "one hundred"),
        ("recalled", "answer_graded", "one hundred"),
        ("reviewed", "answer_graded", "7"),
    ]
    days = ["2027-02-28", "2027-03-01", "2027-03-04", "2027-03-05"]
    assert [learner.point("f0", "--as-of", day)["state"] for day in days] == [
        "new",
        "explained",
        "recalled",
        "explained",
    ]


@pytest.mark.parametrize("command", ["today", "mastery", "practice", "notebook"])
def test_looking_at_another_day_writes_nothing(reader, command):
    reader.chat("wasp")
    before = {path: path.read_bytes() for path in reader.home.root.rglob("*") if path.is_file()}
    assert reader.ok(command, "--as-of", "2027-04-01", "--json").json["day"] == "2027-04-01"
    assert reader.run("practice", "next", "--as-of", "2027-04-01").code == 1
    assert {path: path.read_bytes() for path in reader.home.root.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(("zone", "state"), [("Asia/Tokyo", "recalled"), ("Europe/London", "explained")])
def test_a_later_day_is_a_later_local_day(learner, monkeypatch, zone, state):
    learner.write("home/config.toml", f'timezone = "{zone}"')
    learner.write_map(facts(1))
    for now, messages in [("2027-03-01T12:00Z", ["100"]), ("2027-03-01T22:00Z", ["/quiz", "100"])]:
        monkeypatch.setenv("YAT_NOW", now)
        learner.chat(*messages)
    assert learner.states() == {"f0": state}


def test_the_scheduler_is_switched_in_env_toml_and_a_goal_date_gives_a_forecast(learner):
    learner.write_map(facts(2))
    learner.chat("100")
    assert today(learner)["forecast"] is None and learner.point("f0")["next_review"] == "2027-03-02"
    learner.edit_env('title = "Bees"\nscheduler = "fsrs"\ngoal_date = 2027-04-01')
    assert learner.point("f0")["next_review"] == "2027-03-03"
    assert today(learner.on(4))["forecast"]["outlook"] == "on_track"
