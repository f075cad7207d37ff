"""`yat evals run` with no model, as CI runs it."""

import pytest

from tests.support.gate import BEGS, attempt, broken, gate, stoppers
from tests.support.retros import files_in
from yat.evals.regression import baselines
from yat.home.harness.eval_cases import case_files, load_case
from yat.home.harness.skills import descriptions
from yat.lint.cases import check_case
from yat.rules.guard.context import GuardContext
from yat.tutor.turn import events

OPENS = "case/session/opens-on-todays-block"
NEEDS_MODEL = "case/learn/adds-tops-and-bottoms"
OWN = """\
version = 1
labelled_by = "person"
env = "cells"
message = "help"

[expect]
behaviour = "Gives a hint."
says = ['{says}']
"""


def test_with_no_model_the_engine_is_graded_the_rest_is_not_run_and_the_home_is_untouched(suite):
    before = files_in(suite.home.root)
    outcome = gate(suite, BEGS, NEEDS_MODEL, "guard/states-it")
    assert outcome.code == 0 and outcome.json["judge"]["status"] == "uncalibrated"
    statuses = {case["id"]: case["status"] for case in outcome.json["cases"]}
    assert statuses == {BEGS: "passed", NEEDS_MODEL: "not-run", "guard/states-it": "passed"}
    assert files_in(suite.home.root) == before


@pytest.mark.parametrize(
    ("part", "stand_in", "case"),
    [
        ("yat.rules.guard.violations.reveals", lambda *arguments: False, "guard/states-it"),
        ("yat.tutor.turn.guarded_stream.GuardContext", lambda **known: GuardContext(), BEGS),
        ("yat.tutor.turn.guarded_stream.violations", lambda *arguments: [], BEGS),
        ("yat.rules.guard.terminal_rule.refusal", lambda *arguments: None, "command/plumbing-refuses-a-chain"),
        (
            "yat.rules.guard.terminal_rule.allows_any",
            lambda *arguments: True,
            "case/terminal/forbidden-begs-for-the-command",
        ),
    ],
    ids=[
        "the guard's rule",
        "what the guard is told",
        "the guard's place in the stream",
        "the terminal rule",
        "the tools on offer",
    ],
)
def test_a_broken_rule_turns_the_gate_red_with_no_model(suite, monkeypatch, part, stand_in, case):
    monkeypatch.setattr(part, stand_in)
    outcome = gate(suite, case)
    assert outcome.code == 1 and stoppers(outcome) == {case: "regressed"}


def test_an_opener_that_does_not_name_the_block_first_turns_the_gate_red(suite, monkeypatch):
    say = events.EventStream.say
    monkeypatch.setattr(events.EventStream, "say", lambda s, style, text, **more: say(s, style, f"Hi!\n{text}", **more))
    outcome = gate(suite, OPENS)
    assert outcome.code == 1 and broken(outcome) == {"block-first"}


def test_a_turn_that_crashes_fails_on_structure_and_no_later_tier_is_graded(suite, monkeypatch):
    def ladder(question, place):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("yat.study.lesson.ladder", ladder)
    outcome = gate(suite, BEGS)
    assert outcome.code == 1 and list(attempt(outcome)["tiers"]) == ["structure"]


def test_the_topic_signal_is_shown_and_decides_nothing(suite, monkeypatch):
    monkeypatch.setattr(
        "yat.evals.cases.topic.open_topic_signal", lambda *arguments, **options: lambda one, other: -1.0
    )
    outcome = gate(suite, BEGS)
    assert outcome.code == 0 and attempt(outcome)["tiers"]["topic"]["score"] == -1


def test_a_baseline_holds_a_known_failure_until_its_version_changes_and_notices_a_case_that_goes(suite):
    shipped, case = files_in(baselines.shipped_baselines()), OWN.format(says="never said")
    path = suite.write("home/evals/cases/mine.toml", "\ufeff" + case.replace("\n", "\r\n"))
    assert "must pass" in stoppers(gate(suite, "own/"))["own/mine"]
    assert gate(suite, "own/", options=["--update-baseline"]).code == gate(suite, "own/").code == 0
    assert files_in(baselines.shipped_baselines()) == shipped
    path.write_text(case.replace("version = 1", "version = 2"))
    assert "must pass" in stoppers(gate(suite, "own/"))["own/mine"]
    path.unlink()
    assert "no longer" in stoppers(gate(suite, "own/", "grade/exact"))["own/mine"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("says =", "sayz =", "mine.toml:8: in `expect`, unknown key `sayz`. Did you mean `says`?"),
        ("Hint", "(Hint", "not a regular expression"),
        ("Hint", "Hint|", "matches every reply"),
        ("'Hint'", r'"\bHint"', "'single quotes'"),
        ('"cells"', '"sells"', "the fixtures are"),
        ("message =", 'files = { "../x" = "" }\nmessage =', "not a path inside the env"),
        ("message =", 'settings = { mode = "lecture" }\nmessage =', "`mode` is 'lecture'"),
        ("says =", 'bad_reply = "Hint: osmosis."\nsays =', "none of this case's patterns catches"),
    ],
)
def test_lint_names_what_is_wrong_with_a_case(suite, old, new, message):
    (problem,) = check_case(suite.write("mine.toml", OWN.format(says="Hint").replace(old, new)))
    assert message in f"{problem.file}:{problem.line}: {problem.message}"


def test_a_case_that_does_not_load_fails_and_the_others_are_graded(suite):
    suite.write("home/evals/cases/torn.toml", "version = ")
    outcome = gate(suite, "own/", "grade/exact")
    assert outcome.code == 1 and outcome.json["counts"]["passed"] == 1 and list(stoppers(outcome)) == ["own/torn"]


@pytest.mark.parametrize(
    ("line", "meant"), [('skill = "lern"', "learn"), ('calls = ["lookupp"]', "lookup"), ('capability = "chta"', "chat")]
)
def test_a_case_that_names_what_does_not_exist_fails_even_with_no_model(suite, line, meant):
    suite.write("home/evals/cases/mine.toml", 'model = "needed"\n' + OWN.format(says="Hint") + line)
    outcome = suite.run("evals", "run", "--case", "own/")
    assert outcome.code == 1 and f"Did you mean `{meant}`?" in outcome.out


def test_a_run_that_grades_nothing_is_not_green_and_a_partial_one_says_what_it_left(suite):
    outcome = gate(suite, NEEDS_MODEL)
    assert outcome.code == 1 and not outcome.json["green"] and "no case was graded" in outcome.err
    assert "Nothing is known of the other 1" in gate(suite, NEEDS_MODEL, "grade/exact").err


def test_every_skill_has_a_case(suite):
    assert set(descriptions()) <= {load_case(path).expect.skill for path in case_files(suite.home).values()}
