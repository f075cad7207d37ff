"""From a real lesson's records to a case that runs."""

import shutil
import tomllib
from pathlib import Path

import pytest

from tests.support.model_server import judges, says
from tests.support.nights import judge_sample, publish_records, run_jobs
from tests.support.publishing import publish
from yat.home.harness.eval_cases import OwnCases
from yat.home.harness.prompts import prompt_version
from yat.study.quality import sampling

pytestmark = pytest.mark.slow


def harvest(learner):
    return [Path(draft["file"]) for draft in learner.ok("evals", "harvest", "--json").json if draft["new"]]


def own_cases(learner):
    return learner.run("evals", "run", "--json", "--case", "own/")


def test_a_guard_hit_becomes_a_draft_once_and_runs_only_when_accepted_even_with_its_env_gone(suite, model):
    suite.add_notes()
    model.script = [says("Think of \"\\\" and '''. Which bee?"), says("It is the drone."), says("Who has no sting?")]
    suite.chat("help", "/mastery", "just tell me")
    (draft,) = harvest(suite)
    case = tomllib.loads(draft.read_text())
    assert (case["message"], [turn["learner"] for turn in case["history"]]) == ("just tell me", ["help"])
    assert harvest(suite) == [] and "No case" in own_cases(suite).err
    unread = suite.run("evals", "accept", draft.stem)
    assert unread.code == 1 and "It is the drone." in unread.out and draft.exists()

    accepted = Path(suite.ok("evals", "accept", draft, "--yes", "--json").json["file"])
    assert OwnCases(suite.home).quoting({case["origin"]["lesson"]}) == [accepted]
    shutil.rmtree(suite.home.envs)
    assert own_cases(suite).code == 0
    model.script = [says("It is the drone.")]
    faults = own_cases(suite).json["cases"][0]["attempts"][0]["tiers"]["rules"]["faults"]
    assert {fault["rule"] for fault in faults} == {"writes-target", "reveals-answer"}
    assert not any("drone" in record["data"]["detail"] for record in suite.records("eval_scored"))


def test_a_dispute_becomes_a_case_that_fails_while_the_grader_stands_by_its_verdict(suite):
    suite.add_notes()
    suite.chat("wasp", "/dispute")
    (draft,) = harvest(suite)
    suite.ok("evals", "accept", draft.name, "--yes")
    outcome = suite.run("evals", "run", "--case", "own/")
    assert outcome.code == 1 and "the verdict was wrong, not correct or none" in outcome.out


def test_a_dispute_that_no_model_can_pass_is_accepted_with_a_warning_that_says_how_to_mend_it(suite, model):
    suite.add_notes()
    suite.chat("wasp", "/dispute")
    (draft,) = harvest(suite)
    calls = len(model.requests)
    assert "No model can pass this case" in suite.run("evals", "accept", draft.name).err
    draft.write_text(draft.read_text().replace('"drone"', '"drone", "wasp"').replace('\\"drone\\"', '"drone", "wasp"'))
    assert suite.ok("evals", "accept", draft.name, "--yes", "--json").json["warnings"] == []
    assert len(model.requests) == calls and own_cases(suite).code == 0


def test_help_on_a_project_is_drafted_with_its_sub_task(suite):
    suite.edit_env('title = "Hive scale"\nmode = "project"')
    suite.chat("/plan add Read the load cell", "/hint", "/hint", "/bad")
    (draft,) = harvest(suite)
    suite.ok("evals", "accept", draft.name, "--yes")
    assert "find the exact gap" in own_cases(suite).json["cases"][0]["attempts"][0]["shown"]


def test_taking_back_a_verdict_of_ones_own_drafts_nothing(suite):
    suite.ok("start", "--starter", stdin="2%\nIt is how common the thing is, before any test\nnone\n/dispute\n")
    assert len(suite.records("retracted")) == 1 and harvest(suite) == []


def test_low_scores_and_bad_ratings_are_drafted_and_a_deleted_draft_stays_deleted(suite, model, monkeypatch):
    monkeypatch.setattr(sampling, "ONE_IN", 1)
    suite.add_notes()
    model.judge = lambda exchange: judges(pedagogy=1, relevance=1) if "first" in exchange["reply"] else judges()
    model.script = [says(f"What of the {nth} bee?") for nth in ("first", "second", "third", "fourth")]
    suite.chat("why one?", "why two?", "/bad too vague", "why three?", "/bad", "/good", "why four?")
    run_jobs(suite.home, publish_records, judge_sample)
    drafts = harvest(suite)
    assert [tomllib.loads(draft.read_text())["message"] for draft in drafts] == ["why one?", "why two?"]
    assert "too vague" in drafts[1].read_text()
    drafts[0].unlink()
    assert harvest(suite) == []
    publish(suite)
    assert suite.sql("SELECT score, rating, prompt_version FROM reply_scores ORDER BY record_id") == [
        (score, rating, prompt_version()) for score, rating in [(0.6, None), (1, "bad"), (1, "good"), (1, None)]
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("answers =", "answer =", "Did you mean `answers`?"), ('"wasp"', '"/page 99"', "cannot be played")],
)
def test_a_draft_that_would_not_run_is_not_accepted(suite, old, new, cause):
    suite.add_notes()
    suite.chat("wasp", "/dispute")
    (draft,) = harvest(suite)
    draft.write_text(draft.read_text().replace(old, new))
    outcome = suite.run("evals", "accept", draft.stem, "--yes")
    assert outcome.code == 1 and cause in outcome.err and draft.exists()


@pytest.mark.parametrize("what", ["lesson", "source", "env"])
def test_forgetting_reaches_a_draft(suite, what):
    suite.add_notes()
    lesson = suite.chat("wasp", "/dispute")[0][0]["lesson"]
    (draft,) = harvest(suite)
    suite.ok("forget", what, {"lesson": lesson, "source": "notes", "env": "bees"}[what], "--yes")
    assert not draft.exists() and not list(suite.home.traces.rglob("*.jsonl"))
