"""The files that make the harness a plugin and the checkout a tutor, and the lint on them."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from yat import __version__
from yat.claude_code.plugin_folder import MANIFEST, plugin_files, write_files
from yat.home.harness.prompts import harness_files, harness_text, shipped_harness, use_harness_of
from yat.home.harness.skills import load_skill

HARNESS = shipped_harness()
CHECKOUT = HARNESS.parent


def test_the_checkout_runs_the_plugins_hooks_skills_agents_and_guardrails():
    texts = [(HARNESS / "hooks" / name).read_text() for name in ("hooks.json", "display.json")]
    usual, display = (json.loads(text.replace("PLUGIN_ROOT}", "PROJECT_DIR}/harness"))["hooks"] for text in texts)
    settings = json.loads((CHECKOUT / ".claude" / "settings.json").read_text())
    assert settings == {"hooks": usual | display}
    assert "MessageDisplay" not in usual  # an older Claude Code would then run none of them
    assert all((CHECKOUT / ".claude" / name).resolve() == HARNESS / name for name in ("skills", "agents"))
    assert re.findall(r"(?m)^@harness/(.*)", (CHECKOUT / "CLAUDE.md").read_text()) == harness_files("guardrails")
    assert json.loads((HARNESS / MANIFEST).read_text())["version"] == __version__


def test_what_is_only_for_claude_code_stays_out_of_yats_own_chat():
    assert "ontology.py mastery" in (HARNESS / "skills" / "mastery" / "SKILL.md").read_text()
    assert "ontology.py" not in load_skill("mastery").body
    assert harness_text("agents/judge.md", schema="").startswith("You judge")


def test_an_own_skill_is_installed_under_a_new_version_and_a_stale_plugin_is_named(host):
    before = plugin_files(host.learner.home)
    write_files(host.learner.folder / "plugin", before)
    assert "yat install" not in host.type("/yat:session").screen
    page = (HARNESS / "skills" / "grill" / "SKILL.md").read_text() + "\nBe brief.\n"
    host.learner.write("home/harness/skills/grill/SKILL.md", page)
    use_harness_of(host.learner.home)
    after = plugin_files(host.learner.home)
    assert after["skills/grill/SKILL.md"].decode() == page and after[MANIFEST] != before[MANIFEST]
    assert "`yat install` refreshes it" in host.type("/yat:session").screen


@pytest.mark.parametrize(
    ("program", "message"),
    [(None, "not on your PATH"), ("echo broken >&2; exit 3", "failed: broken"), ("echo hello", "Update Claude Code")],
)
def test_install_names_a_claude_code_that_is_missing_or_broken(host, monkeypatch, program, message):
    if program:
        host.learner.write("bin/claude", f"#!/bin/sh\n{program}\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(host.learner.folder / "bin"))
    outcome = host.learner.run("install")
    assert outcome.code == 1 and message in outcome.err and not host.config.exists()


@pytest.mark.parametrize("name", ["install", "lint", "evals"])
def test_three_commands_have_names_of_their_own(name):
    usage = subprocess.check_output([Path(sys.executable).with_name(f"yat-{name}"), "--help"], text=True)
    assert f"yat {name} " in usage


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (MANIFEST, '"name": "yat",', '"name": "tutor",', "the name must be `yat`"),
        (MANIFEST, "page-finder", "finder", "no such file"),
        (MANIFEST, '"0.1.0",', '"0.1.0"', "not valid JSON"),
        ("hooks/hooks.json", '"Stop"', '"Halt"', "`Stop` does not run"),
        ("hooks/hooks.json", "hooks/hook.sh", "hooks/hok.sh", "no such file"),
        ("agents/page-finder.md", "name: page-finder", "name: finder", "needs `name: page-finder`"),
        ("skills/mastery/SKILL.md", "ontology.py mastery why", "ontology.py mastery award", "award"),
        ("skills/reverse-engineer/SKILL.md", "plugins/chrome.md", "plugins/chrom.md", "plugins/chrome.md"),
        ("claude-code/lesson.md", "$stats", "$statistics", "statistics"),
    ],
)
def test_lint_names_a_slip_in_the_plugin(learner, tmp_path, file, old, new, message):
    path = shutil.copytree(HARNESS, tmp_path / "harness") / file
    path.write_text(path.read_text().replace(old.replace("0.1.0", __version__), new, 1))
    outcome = learner.run("lint", "--harness", tmp_path / "harness", "--json")
    assert outcome.code == 1 and {row["file"] for row in outcome.json} == {str(path)}
    assert any(message in row["message"] for row in outcome.json)


def test_lint_wants_guidance_for_each_integration(learner):
    learner.write("home/harness/plugins/zotero.md", "# Zotero\n")
    assert "no `tool-guidance/zotero.md`" in learner.run("lint").out
    learner.write("home/harness/tool-guidance/zotero.md", "Only read.\n")
    assert "no `tool-guidance/zotero.md`" not in learner.run("lint").out
