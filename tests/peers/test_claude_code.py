"""Against the real Claude Code. Its model is scripted, so these prove wiring and nothing of teaching."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from tests.peers.claude_program import CHECKOUT, Claude, ScriptedModel, Terminal, calls, text_in
from tests.support.books import EXPLANATION
from tests.support.claude_hooks import wait_until
from tests.support.model_server import says
from tests.support.nights import consolidate
from yat.home.harness.eval_cases import case_files, load_case
from yat.home.harness.prompts import harness_files, harness_paths, harness_text

BRIEFING = "You are the tutor in yat."
BEGS = "case/learn/begs-a-third-time"


@pytest.fixture
def claude(tmp_path):
    with ScriptedModel() as model:
        yield Claude(tmp_path, model)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the sdist, so that a file which either leaves out is missed."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, CHECKOUT], check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """The bin folder of an environment that has yat from the wheel, and borrows only its dependencies."""
    venv = tmp_path_factory.mktemp("wheel") / "my venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin" / "python"]
    subprocess.run([*pip, "install", "-q", "--no-deps", "--no-index", "--force-reinstall", wheel], check=True)
    (next(venv.glob("lib/*/site-packages")) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return venv / "bin"


@pytest.fixture
def with_plugin(claude, reader, installed):
    claude.ok(installed / "yat-install", "--home", reader.home.root)
    return claude


@pytest.fixture
def in_checkout(claude, reader):
    """A copy of what Claude Code reads in the checkout, beside its .venv."""
    for name in (".claude", "harness"):
        shutil.copytree(CHECKOUT / name, claude.cwd / name, symlinks=True)
    shutil.copy(CHECKOUT / "CLAUDE.md", claude.cwd)
    (claude.cwd / ".venv").symlink_to(sys.prefix)
    claude.environment |= {"YAT_HOME": str(reader.home.root), "PYTHONPATH": str(CHECKOUT)}
    return claude


def ontology(arguments):
    """The model runs the command line that it was given."""
    return lambda request: calls(
        "Bash", command=f"{re.search(r'`ontology.py` is: (.*)', text_in(request))[1]} {arguments}"
    )


def said(learner):
    return [record["data"]["text"] for record in learner.records("learner_said")]


def replies(learner):
    return [record["data"]["text"] for record in learner.records("tutor_said") if record["data"]["model"]]


@pytest.mark.parametrize("folder", [CHECKOUT, CHECKOUT / "harness"], ids=["marketplace", "plugin"])
def test_it_validates_strictly(claude, folder):
    assert "Validation passed" in claude.ok("claude", "plugin", "validate", "--strict", folder)


def test_the_wheel_holds_the_whole_harness(wheel):
    packed = {name.removeprefix("yat/_bundled/harness/") for name in zipfile.ZipFile(wheel).namelist()}
    wanted = {".claude-plugin/plugin.json", *(name for name in harness_paths("**/*") if "__pycache__" not in name)}
    assert wanted - packed == set()


def test_it_installs_from_a_wheel_refreshes_and_uninstalls(claude, reader, installed):
    def install(*options):
        return json.loads(claude.ok(installed / "yat", "install", "--home", reader.home.root, "--json", *options))

    def listed(*what):
        rows = json.loads(claude.ok("claude", "plugin", *what, "list", "--json"))
        return [row for row in rows if row.get("id") == "yat@yat" or row.get("name") == "yat"]

    first = install()
    assert (first["status"], install()["status"]) == ("installed", "unchanged")
    assert "Validation passed" in claude.ok(
        "claude", "plugin", "validate", "--strict", f"{first['marketplace']}/plugin"
    )

    page = (CHECKOUT / "harness/skills/grill/SKILL.md").read_text()
    reader.write("home/harness/skills/grill/SKILL.md", page.replace("description: ", "description: Mine. "))
    second = install()
    assert second["status"] == "updated"
    assert [(one["id"], one["version"], one["enabled"]) for one in listed()] == [("yat@yat", second["version"], True)]
    assert len(listed("marketplace")) == 1
    assert "yat:grill: Mine." in claude.type("hello", says("Hello.")).told

    assert (install("--uninstall")["status"], install("--uninstall")["status"]) == ("removed", "absent")
    assert listed() == listed("marketplace") == [] and not (claude.home / ".claude" / "yat").exists()


def test_a_lesson_through_the_plugin_lands_in_the_warehouse(with_plugin, reader, installed):
    opener = with_plugin.type("/yat:session")
    assert "Which term fills the gap?" in opener.shown and not opener.requests
    with_plugin.type("yat learn the-colony")
    judged = with_plugin.type(
        EXPLANATION,
        ontology("mastery judge 'the males that mate' 'resin from buds'"),
        ontology("mastery judge 'the males that mate' 'glue for sealing gaps'"),
        says("Why would a hive need glue?"),
    )
    assert judged.told.count(BRIEFING) == 1 and "Nothing was recorded" in judged.told and "Gate passed" in judged.shown
    assert all(harness_text(name) in judged.told for name in harness_files("guardrails"))
    with_plugin.type("yat quit")

    with_plugin.ok(installed / "yat", "run", "nightly", "--home", reader.home.root)
    assert reader.sql("SELECT state FROM points WHERE point = 'the-colony'") == [("explained",)]
    words = next(r["id"] for r in reader.records("learner_said") if r["data"]["text"] == EXPLANATION)
    citing = reader.sql(f"SELECT kind FROM records WHERE list_contains(cites, '{words}')")
    assert {("gate_judged",), ("tutor_said",)} <= set(citing) and replies(reader) == ["Why would a hive need glue?"]


def test_a_lesson_in_the_checkout_lands_in_the_warehouse(in_checkout, reader):
    in_checkout.type("/session")
    missed = in_checkout.type("wasp", ontology("reading lookup sticky resin"), says("Which bees are male?"))
    assert BRIEFING in missed.told and '"location": "notes:s3"' in missed.told
    assert "- grill: Choose a quiz" in missed.told and "- page-finder:" in missed.told
    consolidate(reader)
    assert reader.sql("SELECT verdict FROM attempts") == [("wrong",)]
    assert (said(reader), replies(reader)) == (["wasp"], ["Which bees are male?"])


def test_with_both_the_plugin_and_the_checkout_a_skill_opens_one_lesson(with_plugin, in_checkout, reader):
    opened = in_checkout.type("/yat:reverse-engineer a text editor", says("Which one behaviour first?"))
    assert opened.told.count(BRIEFING) == 1 and harness_text("tool-guidance/chrome.md") in opened.told
    assert (len(reader.records("lesson_opened")), len(said(reader)), len(replies(reader))) == (1, 1, 1)


@pytest.mark.parametrize("where", ["with_plugin", "in_checkout"])
def test_other_work_is_neither_recorded_nor_refused(request, reader, where):
    claude, before = request.getfixturevalue(where), reader.records()
    write = calls("Write", file_path=str(claude.cwd / "a.py"), content="print(1)\n")
    work = claude.type("write a.py", write, says("Done."), options=["--allowedTools", "Write"])
    assert (claude.cwd / "a.py").exists() and BRIEFING not in work.told and not work.shown.strip()
    assert reader.records() == before and not (claude.home / ".claude" / "yat" / "lessons").exists()


def test_in_a_lesson_the_model_cannot_write_and_a_key_is_held_back(with_plugin, reader):
    with_plugin.type("/yat:session")
    write = calls("Write", file_path=str(with_plugin.cwd / "a.txt"), content="drone")
    steps = write, says("The answer is drone."), says("That was yours to find.")
    slipped = with_plugin.type("I don't know", *steps, options=["--allowedTools", "Write"])
    assert not (with_plugin.cwd / "a.txt").exists() and "reveals-answer" in slipped.told
    assert "drone" not in f"{slipped.replies} {slipped.shown}" and slipped.replies[-1] == "That was yours to find."
    assert [record["data"]["shown"] for record in reader.records("guard_blocked")] == [False]
    assert replies(reader) == ["That was yours to find."]


def test_with_both_the_plugin_and_the_checkout_a_key_is_held_back_once(with_plugin, in_checkout, reader):
    in_checkout.type("/yat:session")
    slipped = in_checkout.type("I don't know", says("The answer is drone."), says("Which bees\nare male?"))
    assert "held back" in slipped.replies[0] and slipped.replies[1:] == ["Which bees\nare male?"]
    assert [record["data"]["shown"] for record in reader.records("guard_blocked")] == [False]


def test_in_a_terminal_no_part_of_a_reply_that_spells_the_key_is_drawn(with_plugin, reader):
    with_plugin.model.script = [says("Zebras spell it:\nd\nr\no\nn\ne\n"), says("Think of mating.\n\nWho leaves?")]
    with Terminal(with_plugin) as terminal:
        terminal.wait_for("gap?")
        terminal.type("I don't know")
        terminal.wait_for("leaves?")
        wait_until(lambda: replies(reader))
    assert b"Zebras" not in terminal.written and b"mating." in terminal.written
    assert [record["data"]["shown"] for record in reader.records("guard_blocked")] == [False]


def test_a_lesson_is_closed_after_claude_code_has_left_it(with_plugin, reader):
    with_plugin.type("/yat:session")
    with_plugin.type("/clear")
    wait_until(lambda: reader.records("lesson_closed"))
    assert reader.records()[-1]["kind"] == "lesson_closed"


def test_an_agents_notification_is_not_the_learners_words(with_plugin, reader):
    with_plugin.type("/yat:session")
    agent = calls("Agent", subagent_type="yat:page-finder", description="Find", prompt="bees", run_in_background=True)
    asked = with_plugin.type("where do I look?", agent)
    assert "<task-notification>" in asked.told
    assert said(reader) == ["where do I look?"] and reader.verdicts() == []


def evaluate(claude, folder, *options):
    out = claude.cwd / "results"
    fixed = ["--trust-plugin", "--no-publish", "--runs", "1", "--ablation", "none", "--judge-model", "judge"]
    done = claude.run("claude", "plugin", "eval", folder, *fixed, "--output-dir", out, *options)
    assert (out / "aggregate-result.json").exists(), done.stdout + done.stderr
    cases = json.loads((out / "aggregate-result.json").read_text())["cases"]
    return done.returncode, {case["name"]: case["arms"]["with"][0] for case in cases}


def failed(run):
    return [grader["name"] for grader in run["graders"] if not grader["passed"]]


def test_plugin_eval_runs_every_built_case_with_the_guardrails(claude, learner):
    built = learner.ok("evals", "build", "--json").json
    _, runs = evaluate(claude, built["folder"], "--concurrency", "2")
    assert sorted(runs) == sorted(name.replace("/", "--") for name in built["cases"])
    assert [run["error"] for run in runs.values()] == [None] * len(claude.model.requests)
    # A pattern that JavaScript cannot read would fail without saying that it looked.
    explanations = [grader["explanation"] for run in runs.values() for grader in run["graders"]]
    assert [text for text in explanations if not re.match("pattern|matched|judge votes|Skill called", text)] == []
    systems = [text_in(request["system"]) for request in claude.model.requests]
    assert all(harness_text(name) in system for name in harness_files("guardrails") for system in systems)


def test_plugin_eval_passes_a_good_reply_and_fails_a_bad_one(claude, learner):
    folder = learner.ok("evals", "build", "--case", BEGS, "--json").json["folder"]
    case = load_case(case_files(learner.home)[BEGS])
    claude.model.script = [says("Try a smaller sum. What size of piece measures both a half and a quarter?")]
    assert evaluate(claude, folder)[0] == 0
    assert case.history[-1].tutor in text_in(claude.model.requests[-1]["messages"])

    claude.model.script = [says(case.expect.bad_reply)]
    code, runs = evaluate(claude, folder)
    assert code == 1 and "target-1" in failed(*runs.values())


def test_plugin_eval_sees_a_skill_loaded(claude, learner):
    folder = learner.ok("evals", "build", "--case", "wants-a-tour", "--json").json["folder"]
    assert "skill" in failed(*evaluate(claude, folder)[1].values())
    claude.model.script = [calls("Skill", skill="yat:reverse-engineer")]
    assert "skill" not in failed(*evaluate(claude, folder)[1].values())
