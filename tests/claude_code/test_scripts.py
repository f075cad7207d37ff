"""The two scripts read the engine, and can pass a gate only with the learner's recorded words."""

import json
import subprocess
import sys

import pytest

from tests.support.books import EXPLANATION
from yat.home.harness.prompts import shipped_harness

QUOTES = ("the males that mate", "glue for sealing gaps")


@pytest.fixture
def explained(lesson):
    """An explanation waits for the model's judgement."""
    assert "mastery judge" in lesson.type("yat learn the-colony", EXPLANATION).context
    return lesson


def test_a_judgement_passes_the_gate_and_cites_what_the_hook_recorded(explained):
    assert "<engine>" in explained.ontology("mastery", "judge", *QUOTES).json["next"]
    assert "Gate passed" in explained.hook("PostToolUse", tool_name="Bash").screen
    said, (verdict,) = explained.learner.records("learner_said")[-1], explained.learner.records("gate_judged")
    assert said["data"]["text"] == EXPLANATION and said["id"] in verdict["cites"]
    assert verdict["data"]["quotes"] == [*QUOTES] and explained.learner.states()["the-colony"] == "explained"
    assert explained.ontology("mastery", "judge", *QUOTES).code == 1


@pytest.mark.parametrize("quotes", [(QUOTES[0], "resin from buds"), (QUOTES[0], QUOTES[0]), QUOTES[:1], ()])
def test_words_that_the_learner_did_not_write_pass_nothing_and_the_model_may_try_again(explained, quotes):
    outcome = explained.ontology("mastery", "judge", *quotes)
    assert outcome.code == 1 and "Nothing was recorded" in outcome.err
    assert explained.learner.verdicts() == []
    assert explained.ontology("mastery", "judge", QUOTES[0], "-").code == 0
    assert explained.learner.verdicts() == ["partial"]


def test_with_no_answer_there_is_nothing_to_judge(host):
    assert "No lesson is open" in host.ontology("mastery", "judge", *QUOTES).err
    host.type("/yat:session", "yat learn the-colony", f"<task-notification>{EXPLANATION}</task-notification>")
    assert "No answer of the learner's" in host.ontology("mastery", "judge", *QUOTES).err
    assert host.learner.verdicts() == []


def test_an_answer_that_the_model_leaves_unjudged_goes_to_the_learner(explained):
    assert "self-assessed" in explained.reply("Well done, you have passed.").screen
    assert explained.learner.verdicts() == []


@pytest.mark.parametrize(
    ("call", "holds"),
    [
        ("mastery", "The colony"),
        ("mastery why propolis", "events"),
        ("practice", "Which term"),
        ("practice mistakes", "[]"),
        ("profile", "[]"),
        ("reading", "notes"),
        ("reading lookup male bee", "notes:s3"),
        ("reading page notes:s3", "male bee"),
        ("reading quote notes:s3 male bee", '"found": true'),
        ("notebook", "pending"),
    ],
)
def test_each_door_prints_json_without_the_open_key(lesson, call, holds):
    printed = json.dumps(lesson.ontology(*call.split()).json)
    assert holds in printed and "drone" not in printed.lower()


def test_a_page_that_the_model_fetched_makes_the_answer_practice(lesson):
    lesson.ontology("reading", "page", "notes:s3")
    lesson.type("drone")
    assert lesson.learner.records("gate_judged")[0]["data"]["aided"]


def test_a_door_says_what_is_wrong_with_a_call(lesson):
    assert lesson.ontology("practice", "answer", "drone").code == lesson.ontology("reading", "lookup").code == 2
    assert "sees no other" in lesson.ontology("mastery", "--env", "wasps").err


def test_the_stats_are_those_of_yat_stats(lesson):
    lesson.type("wasp", "yat quit")
    ours = lesson.learner.ok("stats", "--days", "7", "--json").json
    assert lesson.stats("--days", "7").json == ours | {"problems": []}


@pytest.mark.parametrize("call", [["ontology.py", "mastery"], ["interaction-stats.py"]])
def test_a_script_runs_as_a_file_and_says_when_its_python_lacks_yat(host, call):
    line = [str(shipped_harness() / "scripts" / call[0]), *call[1:]]
    assert json.loads(subprocess.check_output([sys.executable, *line]))
    bare = subprocess.run([sys.executable, "-I", "-S", *line], capture_output=True, text=True, check=False)
    assert bare.returncode == 1 and "the Python that yat is installed in" in bare.stderr
