"""A subject with no book gets units, checked questions and reviews, all marked as not from a source."""

import json

import pytest

from tests.support.drafting import Window, drafts, fact, finish_drafting, script_drafts_only
from tests.support.key_checker import task_in
from tests.support.learner import turns_in
from tests.support.model_server import says
from tests.support.nights import draft_maps, publish_records, run_jobs

UNITS = says(json.dumps({"units": ["Present tense", "Past tense"]}))
SPEAK = fact("Verbs in -ar", "How do you say “I speak”?", "hablo", reading="For “I”, -ar becomes -o: hablo.")
EAT = fact("Verbs in -er", "How do you say “I eat”?", "comí", reading="For “I”, -er becomes -o: como.")
SPOKE = fact("Past of -ar", "How do you say “I spoke”?", "hablé", reading="For “I”, -ar becomes -é: hablé.")
MARK = "From claude-sonnet-5-6, not from a source"


@pytest.fixture
def teacher(model):
    model.script = [UNITS, drafts(SPEAK, EAT), drafts(SPOKE)]
    model.checker.solutions["How do you say “I eat”?"] = "como"
    return script_drafts_only(model)


@pytest.mark.parametrize("message", ["/teach Spanish verbs", "Can you teach me Spanish verbs, please?"])
def test_a_blank_subject_takes_the_topic_and_drafts_each_unit_when_it_is_reached(learner, teacher, message):
    _, first, passed, second = learner.chat(message, "hablo", "")
    assert task_in(teacher.requests[0])["topic"] == "Spanish verbs" and "tokens ($" in first.text
    assert SPEAK["reading"] in first.of("passage") and MARK in first.of("question")
    assert "Correct" in passed.text and "I spoke" in second.of("question")
    assert task_in(teacher.requests[2])["earlier_points"] == ["Verbs in -ar"]
    assert learner.states() == {"verbs-in-ar": "explained", "past-of-ar": "introduced"}


def test_its_reviews_need_no_model_and_the_next_unit_says_that_it_does(learner, teacher, monkeypatch):
    learner.chat("/teach Spanish verbs")
    monkeypatch.setenv("YAT_PROVIDER", "none")
    assert "next unit needs a model" in learner.chat("hablo")[1].text
    review, _ = learner.on(2).chat("hablo")
    assert "Review, from claude-sonnet-5-6, not from a source" in review.text and not review.of("passage")
    assert learner.states() == {"verbs-in-ar": "recalled"}
    assert not run_jobs(learner.home, publish_records).problems and "No problems" in learner.ok("lint").err


def test_the_reading_can_be_seen_again_for_no_credit(learner, teacher):
    *_, again = learner.chat("/teach Spanish verbs", "/passage")
    assert SPEAK["reading"] in again.of("passage") and "counts as practice" in again.text


def test_a_point_whose_reading_is_found_false_is_not_taught_and_an_empty_unit_is_asked_for_anew(learner, teacher):
    teacher.checker.false_statements = {SPEAK["reading"]}
    _, failed, retried = learner.chat("/teach Spanish verbs", "")
    assert "passed its check" in failed.of("warning") and "I spoke" in retried.of("question")


def test_start_makes_the_subject_and_finds_it_again(learner, teacher):
    for _ in range(2):
        (opener,) = turns_in(learner.ok("start", "--topic", "Spanish verbs", "--json").out)
        assert "Today's plan: Spanish verbs" in opener.text and MARK in opener.text
    assert sorted(path.name for path in learner.home.envs.iterdir()) == ["bees", "spanish-verbs"]
    assert len(teacher.requests) == 2


def test_in_a_subject_with_a_book_it_makes_another(reader, teacher):
    assert "yat chat --env spanish-verbs" in reader.chat("/teach Spanish verbs")[1].text and not teacher.requests
    assert "I speak" in reader.chat(env="spanish-verbs")[0].of("question")


def test_a_lesson_drafts_one_unit_ahead_in_the_background(learner, teacher):
    window = Window(learner)
    window.send("/teach Spanish verbs")
    finish_drafting()
    assert len(teacher.requests) == 3
    shown = window.answer("hablo")
    assert "I spoke" in shown and "is writing" not in shown


def test_a_night_drafts_one_unit_ahead_in_batches(learner, teacher):
    learner.chat("/teach Spanish verbs")
    learner.write("home/config.toml", "batches = true")
    run_jobs(learner.home, publish_records)
    assert run_jobs(learner.home, draft_maps).summary == ["map: 1 chapter drafted"]
    assert [len(batch.results) for batch in teacher.batches] == [1, 2]


def test_with_no_model_it_says_that_it_needs_one(learner):
    outcome = learner.run("start", "--topic", "Spanish verbs")
    assert outcome.code == 1 and "needs a model" in outcome.err and not (learner.home.envs / "spanish-verbs").exists()
    assert "needs a model" in learner.chat("teach me Spanish verbs")[1].of("error")


@pytest.mark.parametrize(("topic", "said"), [("", "Name what"), ("x" * 300, "200 characters")])
def test_a_topic_that_is_no_name_is_refused(learner, teacher, topic, said):
    assert said in learner.chat(f"/teach {topic}")[1].of("error") and not teacher.requests
