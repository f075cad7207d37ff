"""A learner's own harness: made with one command, used from then on, and safe across upgrades."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.retros import files_in
from yat.home.harness import own_copy, prompts
from yat.home.harness.prompts import shipped_harness

VOICE = "system-prompt/voice.md"


@pytest.fixture(autouse=True)
def no_git_identity(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@pytest.fixture
def newer(tmp_path, monkeypatch):
    """The harness that ships, as a copy that a test can upgrade."""
    copy = shutil.copytree(shipped_harness(), tmp_path / "newer")
    for module in (prompts, own_copy):
        monkeypatch.setattr(module, "shipped_harness", lambda: copy)
    return copy


def git(learner, *arguments):
    command = ["git", "-c", "user.name=Ada", "-c", "user.email=ada@localhost", *arguments]
    return subprocess.run(command, cwd=learner.home.harness, capture_output=True, text=True, check=True).stdout


def test_init_commits_a_copy_that_lessons_lint_and_child_processes_use(reader, model):
    shipped = reader.ok("harness", "--json").json
    own = reader.ok("harness", "init", "--json").json
    assert not shipped["own"] and own == shipped | {"own": True, "folder": str(reader.home.harness)}
    assert git(reader, "status", "--porcelain") == "" and VOICE in git(reader, "ls-tree", "-r", "HEAD")
    assert reader.ok("lint", "--json").json == []
    assert "exists already" in reader.run("harness", "init").err

    (reader.home.harness / VOICE).write_text("Speak like a beekeeper. Offer /nothing.")
    reader.chat("why?")
    version = reader.records("model_called")[0]["data"]["prompt_version"]
    assert "like a beekeeper" in model.requests[0]["system"][0]["text"] and version != shipped["prompt_version"]
    assert [row["file"] for row in reader.run("lint", "--json").json] == [str(reader.home.harness / VOICE)]
    script = "from yat.home.harness.prompts import prompt_version; print(prompt_version())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == version
    assert not reader.ok("harness", "--json", "--home", reader.folder / "other").json["own"]


def test_with_no_git_it_says_so_and_leaves_nothing(learner, monkeypatch):
    monkeypatch.setenv("PATH", str(learner.folder))
    outcome = learner.run("harness", "init")
    assert outcome.code == 1 and "git is not installed" in outcome.err
    assert list(learner.home.root.glob("*harness*")) == []


def test_an_old_harness_breaks_no_lesson_and_no_publish(reader, model):
    reader.ok("harness", "init")
    own = reader.home.harness
    for folder in ("tool-guidance", "guardrails", "skills/memory"):
        shutil.rmtree(own / folder)
    (own / "memory" / "schema.toml").write_text("[nodes]")
    found = reader.ok("lint", "--json").json
    assert found and all("yat harness update" in row["message"] for row in found)
    (own / "system-prompt" / "turn.md").write_text("$retired")
    assert "What makes you say so?" in reader.chat("why?", "wasp")[1].text
    system = model.requests[0]["system"][0]["text"]
    assert "Socratic rules" in system and "- memory:" in system
    reader.add_notes("Publishes the records too.", "more.txt")
    assert reader.sql("SELECT count(*) FROM facts WHERE type = 'mistake'") == [(1,)]


def test_update_merges_a_newer_yat_and_keeps_the_learners_commits(learner, newer):
    learner.ok("harness", "init")
    (learner.home.harness / VOICE).write_text("Mine.\n")
    assert "up to date" in learner.ok("harness", "update").out
    (newer / "agents" / "new.md").write_text("New.\n")
    assert "not committed" in learner.run("harness", "update").err
    git(learner, "commit", "-am", "Use my voice")
    assert learner.ok("harness", "update", "--json").json["changed"] == ["agents/new.md"]
    assert (learner.home.harness / VOICE).read_text() == "Mine.\n"
    assert learner.ok("harness", "update", "--json").json["changed"] == []

    (newer / VOICE).write_text("Theirs.\n")
    before = files_in(learner.home.harness / "system-prompt")
    assert f"both changed {VOICE}" in learner.run("harness", "update").err
    assert files_in(learner.home.harness / "system-prompt") == before and git(learner, "status", "--porcelain") == ""
    git(learner, "merge", "-X", "ours", "shipped")
    assert "up to date" in learner.ok("harness", "update").out


def test_update_needs_a_harness_with_its_history(learner):
    assert "yat harness init" in learner.run("harness", "update").err
    learner.home.harness.mkdir()
    assert "no history" in learner.run("harness", "update").err
