"""In a textbook, a model adds to the author's points and replaces none. The learner is told the cost first."""

import json

import pytest

from tests.support.drafting import drafts, fact
from tests.support.key_checker import task_in
from tests.support.maps import points
from tests.support.model_server import says
from tests.support.nights import draft_maps, fill_banks, run_jobs
from tests.support.shared_setup import shared_setup

FILLER = "Keepers across the country have long noticed how much the weather matters to their colonies. " * 7
BOOK = f"""<h1>Chapter 1: Flight</h1><h2>1.1 Groundspeed</h2>
<h3>Learning Objectives</h3><ul><li>Calculate the groundspeed of a bee from distance and time.</li></ul>
<p>To find how fast a bee covers ground, divide the distance that she flies by the time that she takes.</p>
<h3>Exercises</h3><p><b>1.</b> A scout flies 450 metres in 90 seconds. Calculate her groundspeed.</p>
<p><b>2.</b> A drone flies 330 metres in 60 seconds. Calculate his groundspeed.</p>
<h2>1.2 Weather</h2><p>Foragers stay at home whenever it rains. {FILLER}</p><p>Cold slows them. {FILLER}</p>
<p>Gales scatter them. {FILLER}</p>
<h2>1.3 Maps</h2><h3>Learning Objectives</h3><ul><li>Sketch a flight.</li></ul><p>Take a pencil.</p>
<h1>Chapter 2: Comb</h1><p>Comb is made of wax.</p>
<h1>Answer Key</h1><h2>Chapter 1</h2><p><b>1.</b> 5.0 m/s</p><p><b>2.</b> 5.5 m/s</p>"""
VARIANT = {"ask": "A guard flies 80 metres in 20 seconds. How fast is that?", "answers": ["4 m/s"], "working": "80/20"}
RAIN = fact("What grounds foragers", "What keeps foragers at home?", "rain", quote="Foragers stay at home whenever it")


@pytest.fixture
@shared_setup
def owner(learner):
    learner.ok("add", learner.write("book.html", BOOK))
    learner.ok("mastery", "draft")


def script(owner, model):
    method = next(point for point in points(owner).values() if point.kind == "procedure")
    variant = VARIANT | {"quote": "divide the distance that she flies"}
    model.script = [
        says(json.dumps({"points": [{"point": method.id, "questions": [variant]}]})),
        drafts(RAIN),
        drafts(),
    ]
    return method


def test_the_model_is_sent_only_the_gaps_and_the_authors_points_stay(owner, model):
    before, method = points(owner), script(owner, model)
    owner.ok("mastery", "draft")
    (wanted,), section = task_in(model.requests[0])["points"], task_in(model.requests[1])
    assert wanted["wanted"] == 1 and wanted["asked_already"][0]["answer"] == "5.0 m/s"
    assert method.title in section["has_already"] and "divide the distance" not in json.dumps(section["passages"])
    after = points(owner)
    assert after.pop("what-grounds-foragers").section == "1.2 Weather" and after == before
    assert owner.ok("mastery", "draft", "all", "--json").json == [] and len(model.requests) == 3
    assert owner.ok("lint").code == 0


def test_the_authors_exercises_come_first_and_a_models_question_says_whose_it_is(owner, model, monkeypatch):
    method = script(owner, model)
    owner.ok("mastery", "draft")
    monkeypatch.setenv("YAT_PROVIDER", "none")
    owner.ok("mastery", "suspend", "what-grounds-foragers")
    asked = []
    for day, answer in ((1, "5 m/s"), (3, "5.5 m/s"), (12, "4 m/s")):
        asked.append(owner.on(day).chat(answer)[0].of("question"))
    assert ["Exercise" in text for text in asked] == [True, True, False]
    assert ["a question by claude-sonnet-5-6" in text for text in asked] == [False, False, True]
    assert VARIANT["ask"] in asked[2] and owner.verdicts() == ["correct"] * 3
    assert owner.point(method.id)["state"] == "recalled"


def test_a_models_point_outlives_a_change_elsewhere_in_the_book_and_is_not_paid_for_again(owner, model):
    script(owner, model)
    owner.ok("mastery", "draft")
    owner.ok("add", owner.write("book.html", BOOK.replace("Cold slows them.", "Frost slows them.")))
    owner.ok("mastery", "draft")
    assert "what-grounds-foragers" in points(owner) and len(model.requests) == 3


@pytest.mark.parametrize("door", ["command", "chat", "night"])
def test_the_estimate_is_given_once_before_the_first_call(owner, model, door):
    def draft():
        if door == "night":
            return "".join(run_jobs(owner.home, draft_maps).summary)
        return owner.ok("mastery", "draft").out if door == "command" else owner.chat("/draft")[1].text

    script(owner, model)
    told = " ".join(draft().split())
    assert "tokens ($0.0" in told and "for all your chapters" in told and 'drafting = "manual"' in told
    purposes = [record["data"]["purpose"] for record in owner.records() if record["kind"].startswith("model_")]
    assert purposes[:2] == ["estimate", "questions"] and "tokens" not in draft()


def test_an_estimate_in_a_report_that_nobody_may_have_read_is_given_again(owner, model):
    model.script = []
    assert "for all your chapters" in "".join(run_jobs(owner.home, draft_maps).summary)
    script(owner, model)
    assert "for all your chapters" in " ".join(owner.ok("mastery", "draft").out.split())


def test_with_manual_drafting_a_night_makes_no_call(owner, model, monkeypatch):
    monkeypatch.setenv("YAT_DRAFTING", "manual")
    assert not run_jobs(owner.home, draft_maps, fill_banks).warnings and not model.requests
