"""What the night prepares, and how a lesson with no model then uses it."""

import json

import pytest

from tests.support.books import COLONY, NOTES
from tests.support.model_server import Fails, says
from tests.support.nights import fill_banks, run_jobs
from tests.support.readers import LONG_NOTES

RESIN = {"ask": "Where does the glue for cracks come from?", "answers": ["buds"], "quote": "workers gather from buds"}


def night(learner):
    return run_jobs(learner.home, fill_banks)


def writes(point, *questions):
    return says(json.dumps({"points": [{"point": point, "questions": questions}]}))


def added(learner):
    return [q["prompt"] for record in learner.records("questions_prepared") for q in record["data"]["added"]]


def test_with_no_model_each_question_has_a_key_and_a_quote_on_its_page(reader):
    assert "5 questions for 5 points" in night(reader).summary[0]
    rows = reader.sql("SELECT keys, location, quote, prepared_by FROM question_bank")
    assert len(rows) == 5
    for keys, location, quote, by in rows:
        assert keys and by == "map" and reader.ok("quote", location, quote, "--json").json["found"]
    assert "nothing new" in night(reader).summary[0]


def test_a_fact_written_as_a_bare_title_gets_a_question_from_its_page(reader):
    reader.write_map('[[points]]\nid = "glue"\ntitle = "propolis"\nunit = "The colony"\nkind = "fact"\n')
    night(reader)
    opener, passed = reader.chat("propolis")
    assert "is called _____" in opener.of("question") and "graded by rules" in passed.text


@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_models_question_is_paid_for_once_and_reviewed_offline(reader, model, monkeypatch):
    with monkeypatch.context() as offline:
        offline.setenv("YAT_PROVIDER", "none")
        reader.chat(*COLONY)
    model.script = [writes("propolis", RESIN)]
    assert "(1 by the model)" in night(reader).summary[-1]
    night(reader)
    assert len(model.requests) == 1
    monkeypatch.setenv("YAT_PROVIDER", "none")
    reader.home.warehouse.unlink()
    asked = reader.on(2).answer_all("next")
    assert RESIN["ask"] in [question["prompt"] for question in asked]
    assert reader.point("propolis")["state"] == "recalled"


@pytest.mark.parametrize(
    "fault",
    [
        {"quote": "workers gather from roots"},
        {"quote": "running a figure of eight on the comb"},
        {"quote": ""},
        {"answers": ["propolis"]},
        {"ask": "Is it cracks or buds? It is buds.", "answers": ["buds"]},
    ],
)
def test_a_question_that_cannot_be_verified_is_dropped(reader, model, fault):
    good = {"ask": "What does it seal?", "answers": ["cracks"], "quote": "to seal cracks in the hive"}
    model.script = [writes("propolis", RESIN | fault, good)]
    night(reader)
    assert added(reader) == [good["ask"]]


def test_a_question_that_the_solver_answers_otherwise_is_dropped_and_an_either_or_is_kept_as_a_choice(reader, model):
    either = {"ask": "Is it gathered from buds or roots?", "answers": ["buds"], "quote": "workers gather from buds"}
    model.script, model.checker.solutions = (
        [writes("propolis", RESIN | {"answers": ["roots"]}, either)],
        {RESIN["ask"]: "buds"},
    )
    night(reader)
    (kept,) = [one for record in reader.records("questions_prepared") for one in record["data"]["added"]]
    assert (kept["prompt"], kept["form"], kept["options"]) == (either["ask"], "choice", ["buds", "roots"])


def test_a_reply_is_not_paid_for_again_when_its_check_failed(reader, model):
    model.script, model.checker.script = [writes("propolis", RESIN)], [Fails(400)]
    assert night(reader).warnings and not added(reader)
    night(reader)
    assert added(reader) == [RESIN["ask"]] and len(model.requests) == 1


def test_a_failed_model_leaves_the_maps_questions_and_is_asked_again(reader, model):
    model.script = [Fails(400), writes("propolis", RESIN)]
    assert "did not finish" in night(reader).warnings[0]
    assert reader.sql("SELECT count(*) FROM question_bank") == [(5,)]
    night(reader)
    assert added(reader) == [RESIN["ask"]]


def test_a_question_whose_quote_left_the_source_leaves_the_bank(reader, model):
    question = {"ask": "What does a male lack?", "answers": ["sting"], "quote": "It has no sting"}
    model.script = [writes("drone", question), says('{"points": []}')]
    night(reader)
    reader.add_notes(NOTES.replace(" It has no sting.", ""))
    night(reader)
    assert reader.sql("SELECT count(*), count(*) FILTER (prepared_by != 'map') FROM question_bank") == [(5, 0)]


def test_the_bank_follows_a_reader_who_is_ahead_of_the_lessons(learner):
    learner.add_notes(LONG_NOTES)
    learner.edit_env('title = "Bees"\npoints_per_lesson = 1\n')
    learner.chat("/read foraging")
    night(learner)
    assert ("waggle-dance",) in learner.sql("SELECT point FROM question_bank")
