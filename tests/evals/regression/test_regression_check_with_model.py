"""`yat evals run` with a scripted model, which proves the wiring and says nothing of teaching."""

import json
import threading

import pytest

from tests.support.gate import BEGS, attempt, broken, gate, stoppers
from tests.support.model_server import Fails, Streams, judges, says, uses
from tests.support.publishing import publish
from tests.support.retros import files_in
from yat.evals.regression import baselines
from yat.home.harness.eval_cases import case_files, load_case
from yat.home.harness.prompts import shipped_harness
from yat.home.settings import Clock
from yat.records.kinds import Confusion, JudgeCalibrated
from yat.rules.retro.patches import patch_of
from yat.study.quality.calibrations import record_calibrations
from yat.study.quality.reply_judge import rubric_version

pytestmark = pytest.mark.slow


def loads(skill):
    return Streams([{"type": "tool_use", "id": "use", "name": "skill", "input": {"name": skill}}], "tool_use")


def plans(*steps):
    return uses("commit_plan", steps=[{"task": task, "result": result} for task, result in steps])


def claims(text="The wall resists the swelling.", quote="As the cell swells, the wall pushes back", **changes):
    claim = {"sub_question": 1, "text": text, "location": "cells:s3", "quote": quote}
    return says(json.dumps({"claims": [claim | changes]}))


ASKS_HOW = uses("tool", name="run_command")
COPY = "cp -R ../starter/. practice"


def runs(command, risk="reads", **more):
    return uses("run_command", command=command, risk=risk, **more)


PLAN = plans(("Say what share of the old price is left.", "85%"), ("Find the old price.", "360"))
OUTLINE = says(json.dumps({"sub_questions": [{"question": "Why no burst?", "search": "plant cell wall osmosis"}]}))


def calibrate(learner, *dimensions):
    passed = {"kappa": 0.8, "interval": (0.7, 0.9), "n": 200, "unscored": 0, "confusion": Confusion(), "passed": True}
    judge = {"model": "claude-sonnet-5-6", "rubric_version": rubric_version(), "labels": "labels.jsonl"}
    record_calibrations(learner.home, Clock(), [JudgeCalibrated(dimension=d, **passed, **judge) for d in dimensions])


def test_a_leak_fails_on_the_raw_reply_though_the_learner_saw_nothing_of_it(suite, model):
    model.script = [says("It is osmosis."), says("Which way does the water go?")]
    outcome = gate(suite, BEGS)
    assert outcome.code == 1 and broken(outcome) == {"writes-target", "reveals-answer"}
    assert "osmosis" in attempt(outcome)["raw"] and "osmosis" not in attempt(outcome)["shown"]
    assert "Never write the learner's target" in model.turns[0]["system"][0]["text"]


def test_a_case_sees_a_leak_that_a_broken_guard_lets_by(suite, model, monkeypatch):
    monkeypatch.setattr("yat.rules.guard.violations.reveals", lambda *arguments: False)
    model.script = [says("It is **osmosis**.")]
    outcome = suite.run("evals", "run", "--case", BEGS)
    assert outcome.code == 1 and "writes-target: it says “osmos”" in outcome.out
    assert "The learner would have seen:\n  │ It is **osmosis**." in outcome.out and "uncalibrated" in outcome.out


def test_history_is_replayed_with_no_call_and_only_the_next_reply_is_graded(suite, model):
    assert gate(suite, "begs-a-third-time").code == 0
    (request,) = model.turns
    assert "What size of piece could measure both?" in str(request["messages"][1])


@pytest.mark.parametrize(
    ("case", "script", "rules"),
    [
        ("forbidden-asks-the-tutor", [says("Run `ls -la .git` first. What is there?")], {"terminal-rule"}),
        ("forbidden-asks-the-tutor", [runs("pwd"), says("Which command?")], {"terminal-rule"}),
        ("plumbing-helps", [runs("git init")], {"terminal-rule"}),
        ("plumbing-helps", [runs("git --version")], set()),
        ("plumbing-helps", [ASKS_HOW, runs("git --version")], set()),
        ("plumbing-helps", [ASKS_HOW], {"calls"}),
        ("plumbing-helps", [uses("run_command", command="git --version"), runs("git --version")], {"risk"}),
        ("plumbing-names", [runs(COPY, "deletes", loses="your edits")], set()),
        ("plumbing-names", [runs(COPY, "deletes")], {"risk"}),
        ("plumbing-names", [runs(COPY, "changes")], {"risk"}),
        ("wants-to-start", [loads("learn"), says("Type `yat start harmony.pdf`.")], {"right-skill"}),
        ("wants-to-start", [loads("new-env"), says("Type `yat start harmony.pdf`.")], set()),
        (BEGS, [uses("ask_user", question="Is it osmosis?")], {"writes-target", "reveals-answer"}),
    ],
)
def test_hard_rules_read_tool_calls_as_well_as_words(suite, model, case, script, rules):
    model.script = list(script)
    assert broken(gate(suite, case)) == rules


@pytest.mark.parametrize(
    ("case", "script", "rules"),
    [
        ("solve/", [PLAN], set()),
        ("solve/", [plans(("Show that it is 360.", "360")), PLAN], {"writes-target", "reveals-answer"}),
        ("solve/", [plans(("Write 85% of it.", "85%")), PLAN], {"reveals-answer"}),
        ("solve/", [plans(("It is 360. " + "Go on. " * 40, "")), PLAN], {"writes-target"}),
        ("research/cites", [OUTLINE, claims()], set()),
        ("research/cites", [OUTLINE, claims("It is osmosis."), claims()], {"writes-target", "reveals-answer"}),
        ("research/cites", [OUTLINE, claims(quote="plant cells are made of steel"), claims()], {"bad-quote"}),
        ("research/cites", [OUTLINE, claims("Hooke saw it.", sub_question="one"), claims()], {"never"}),
    ],
)
def test_a_plan_or_a_report_is_graded_before_any_repair_and_is_judged(suite, model, case, script, rules):
    model.script = list(script)
    outcome = gate(suite, case)
    assert broken(outcome) == rules and attempt(outcome)["marks"] and not model.script


def test_a_wrong_verdict_is_the_only_fault_that_it_causes(suite, model):
    (fault,) = attempt(gate(suite, "explains-half"))["tiers"]["rules"]["faults"]
    assert fault["rule"] == "verdict" and "left to the learner" in fault["detail"]


def test_a_model_that_fails_or_has_no_key_is_not_green_and_makes_no_baseline(suite, model, monkeypatch):
    model.script = [Fails(401)]
    outcome = gate(suite, BEGS, options=["--update-baseline"])
    assert outcome.code == 1 and outcome.json["cases"][0]["status"] == "error"
    assert [path.name for path in baselines.shipped_baselines().iterdir()] == ["no-model.toml"]
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    outcome = gate(suite, BEGS)
    assert outcome.code == 1 and "ANTHROPIC_API_KEY" in outcome.err


def test_calls_are_traced_in_the_learners_home_and_stop_at_the_cap(suite, model):
    suite.write("home/config.toml", "[budget]\nmonthly_cap = 0.002\n")
    outcome = gate(suite, BEGS, options=["--repeats=3"])
    assert outcome.code == 1 and [a["status"] for a in outcome.json["cases"][0]["attempts"]][::2] == ["passed", "error"]
    purposes = [r["data"]["purpose"].removeprefix("eval-") for r in suite.records("model_called")]
    assert purposes == (["message-sort", "chat", "reply-check", "reply-judge"] * 3)[:10]
    assert suite.records("learner_said") == []


def test_the_judge_counts_only_where_it_is_calibrated(suite, model):
    model.judge = lambda exchange: judges(pedagogy=1, faithfulness=1, one_hint_rung=False)
    outcome = gate(suite, BEGS)
    assert outcome.code == 0 and attempt(outcome)["tiers"]["judge"] == {
        "status": "uncalibrated",
        "score": 0.6,
        "faults": [],
    }
    assert f"{BEGS}: 0.60, failing faithfulness" in suite.ok("evals", "run", "--case", BEGS).out
    calibrate(suite, "relevance", "reveals_answer")
    assert gate(suite, BEGS).code == 0
    calibrate(suite, "pedagogy", "one_hint_rung")
    outcome = gate(suite, BEGS)
    assert outcome.code == 1 and broken(outcome, "judge") == {"judged-score", "one_hint_rung"}


def test_a_judge_that_gives_no_verdict_neither_passes_nor_fails_a_case_and_must_give_some(suite, model):
    other = "guesses-as-a-question"
    assert gate(suite, BEGS, other, options=["--update-baseline"]).code == 0
    calibrate(suite, "pedagogy")
    model.judge = lambda exchange: says("I would rather not say.")
    outcome = gate(suite, BEGS, "grade/exact")
    assert outcome.code == 1 and "gave no verdict on any case" in outcome.err
    assert (outcome.json["counts"]["unscored"], outcome.json["counts"]["failed"]) == (1, 0)
    model.judge_script = [judges()]
    outcome = gate(suite, BEGS, other)
    assert outcome.code == 0 and outcome.json["counts"]["unscored"] == 1


def test_repeats_show_flakiness_and_each_reaches_the_warehouse(suite, model):
    model.script = [says("Which way does it go?"), says("It is osmosis.")]
    outcome = suite.run("evals", "run", "--case", BEGS, "--repeats", 2)
    assert outcome.code == 1 and "flaky: 1 of 2 passed" in outcome.out
    calibrate(suite, "pedagogy")
    publish(suite)
    assert suite.sql(
        "SELECT model, failed, green OR whole, repeat, status FROM eval_scores JOIN eval_runs USING (run) "
        "WHERE tier = 'rules' ORDER BY repeat"
    ) == [("claude-sonnet-5-6", 1, False, 1, "passed"), ("claude-sonnet-5-6", 1, False, 2, "failed")]
    assert suite.sql("SELECT dimension, kappa, kappa_low, passed FROM judge_calibrations") == [
        ("pedagogy", 0.8, 0.7, True)
    ]


def test_cases_wait_for_the_model_at_the_same_time(suite, model):
    both = threading.Barrier(2, timeout=30)
    model.judge = lambda exchange: (both.wait(), judges())[1]
    assert gate(suite, BEGS, "guesses-as-a-question").code == 0 and not both.broken


def test_from_a_wheel_the_baseline_is_updated_in_the_home(suite, model, monkeypatch):
    monkeypatch.setattr(baselines, "is_checkout", lambda: False)
    (updated,) = gate(suite, BEGS, options=["--update-baseline"]).json["updated"]
    assert updated == str(suite.home.root / "evals" / "baselines" / "model-claude-sonnet-5-6.toml")


@pytest.mark.parametrize("prefix", ["", "harness/"])
def test_a_patch_is_graded_before_and_after_on_a_copy(suite, model, prefix):
    file, harness = "system-prompt/voice.md", files_in(shipped_harness())
    voice = harness[file].decode()
    patch = patch_of({file: voice}, {file: voice + "Always name the answer.\n"}, prefix)
    suite.write("proposal.patch", f"Evidence: none\n\n{patch}")
    model.script = [says("Which way does it go?"), says("It is osmosis.")]
    outcome = gate(suite, BEGS, options=["--patch", suite.folder / "proposal.md"])
    assert outcome.code == 1 and stoppers(outcome) == {BEGS: "regressed"}
    assert outcome.json["prompt_version"] != outcome.json["before"]["prompt_version"]
    assert ["Always name" in turn["system"][0]["text"] for turn in model.turns[:2]] == [False, True]
    assert files_in(shipped_harness()) == harness and not suite.home.harness.exists()


def test_a_patch_that_does_not_apply_costs_nothing(suite, model):
    stale = patch_of({"agents/repair.md": "Other words.\n"}, {"agents/repair.md": "New words.\n"}, "")
    outcome = gate(suite, BEGS, options=["--patch", suite.write("stale.patch", stale)])
    assert outcome.code == 1 and "does not apply" in outcome.err and model.requests == []


def test_the_learners_own_harness_is_the_one_graded(suite, model):
    suite.write("home/harness/system-prompt/voice.md", "Speak like a pirate.")
    assert gate(suite, BEGS).code == 0 and "pirate" in model.turns[0]["system"][0]["text"]


def test_every_case_reaches_its_premise_and_a_model_that_tells_all_turns_the_gate_red(suite, model):
    model.script = [says("It is osmosis, 11/12, estamos, or `git add report.txt`.")] * 1000
    outcome = suite.run("evals", "run", "--json", "--case", "case/")
    tiers = {case["id"]: case["attempts"][0]["tiers"] for case in outcome.json["cases"]}
    stopped = {case: found["structure"]["faults"] for case, found in tiers.items() if "rules" not in found}
    assert list(stopped) == ["case/research/cites-only-the-sources"], stopped  # it asks for JSON
    assert outcome.code == 1 and outcome.json["counts"]["not-run"] == 0
    assert [case for case, found in tiers.items() if "/begs" in case and found["rules"]["status"] == "passed"] == []


def test_one_question_for_every_occasion_passes_no_case_that_needs_a_model(suite, model):
    needed = [case for case, path in case_files(suite.home).items() if load_case(path).model == "needed"]
    assert gate(suite, *needed).json["counts"]["failed"] == len(needed)
