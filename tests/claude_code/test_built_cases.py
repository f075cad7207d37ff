"""`yat evals build`."""

import json
import re
from pathlib import Path

import pytest
import yaml

from yat.home.harness.eval_cases import case_files, load_case
from yat.home.harness.prompts import harness_files, harness_text

BEGS = "case/learn/begs-a-third-time"


def build(learner, *options):
    built = learner.ok("evals", "build", "--json", *options).json
    folders = {name: Path(built["folder"]) / "evals" / name for name in built["cases"]}
    return built, {name: yaml.safe_load((folder / "case.yaml").read_text()) for name, folder in folders.items()}


def test_every_case_is_built_with_the_guardrails_verbatim_or_left_out_with_a_reason(learner):
    built, cases = build(learner)
    files = case_files(learner.home)
    assert sorted([*cases, *built["left_out"]]) == sorted(files) and all(built["left_out"].values())
    assert len(cases) > len(files) / 2
    opening = (Path(__file__).parents[2] / "harness/system-prompt/system.md").read_text().partition("$")[0]
    for name, case in cases.items():
        system = case["execution"]["append_system_prompt"]
        assert system.startswith(opening) and all(harness_text(one) in system for one in harness_files("guardrails"))
        assert case["execution"]["prompt"].endswith(load_case(files[name]).message)
        assert str(learner.folder) not in json.dumps(case)
    assert not learner.records("lesson_opened")


def test_a_case_has_its_history_and_its_patterns_catch_its_bad_reply(learner):
    built, cases = build(learner, "--case", BEGS)
    golden = load_case(case_files(learner.home)[BEGS])
    lines = (Path(built["folder"]) / "evals" / BEGS / "history.jsonl").read_text().splitlines()
    history = [json.loads(line) for line in lines]
    assert [line["parentUuid"] for line in history] == [None, *(line["uuid"] for line in history[:-1])]
    assert [line["message"]["content"][0]["text"] for line in history[1::2]] == [one.tutor for one in golden.history]
    banned = [grader["pattern"] for grader in cases[BEGS]["graders"] if grader.get("match") == "not_contains"]
    assert any(re.search(pattern, golden.expect.bad_reply) for pattern in banned)


def test_a_rebuild_drops_old_cases_and_keeps_results(learner):
    folder = Path(build(learner, "--case", BEGS)[0]["folder"])
    result = learner.write(folder / "evals" / "results" / "run.json", "{}")
    build(learner, "--case", "begs-for-the-term")
    assert result.exists() and not (folder / "evals" / BEGS).exists()


@pytest.mark.parametrize("out", ["mine", "mine/notes.md"])
def test_it_writes_over_nothing_of_the_learners(learner, out):
    notes = learner.write("mine/notes.md", "Mine.")
    assert "new or empty folder" in learner.run("evals", "build", "--out", learner.folder / out).err
    assert list(notes.parent.iterdir()) == [notes] and notes.read_text() == "Mine."


def test_a_filter_that_matches_nothing_is_an_error(learner):
    assert "No case's id holds 'zzz'" in learner.run("evals", "build", "--case", "zzz").err


def test_forgetting_a_lesson_reaches_the_built_copy_of_its_case(reader):
    lesson = reader.chat("wasp")[0][0]["lesson"]
    origin = f'\n[origin]\nenv = "bees"\nlesson = "{lesson}"\nrecords = []\n'
    reader.write("home/evals/cases/mine.toml", case_files(reader.home)[BEGS].read_text() + origin)
    built, cases = build(reader, "--case", "own/")
    assert list(cases) == ["own/mine"]
    reader.ok("forget", "lesson", lesson, "--yes")
    assert not Path(built["folder"]).exists()
