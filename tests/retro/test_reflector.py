"""The reflector's proposals, against real git. The scripted model proves the wiring, and not that a patch is wise."""

import json
import re
import shutil
import subprocess

import pytest

from tests.support.model_server import Fails, says
from tests.support.retros import QUEUE, files_in, retro
from yat.errors import YatError
from yat.home.harness import prompts
from yat.home.harness.prompts import shipped_harness
from yat.retro import reflector_proposals
from yat.retro.reflector import ITEMS_A_DAY
from yat.rules.retro.patches import Edit, edited, patch_of

REPAIR = {"file": "agents/repair.md", "old": "corrected", "new": "with that fault mended"}


def proposes(*edits):
    return says(json.dumps({"title": "Say what to mend", "why": "It was <b>unclear</b>.", "edits": edits}))


def queue(learner, *texts):
    learner.write(f"home/memory/retros/{QUEUE}", "".join(f"- [ ] {text}\r\n" for text in texts))


def proposal(learner):
    (page,) = learner.home.retros.glob("proposals/*.md")
    return page.read_text()


def follow(learner, page):
    """Runs the page's commands as they are written, short of the last, `yat lint`."""
    *steps, _ = re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1].splitlines()
    if steps[0].endswith("harness init"):
        learner.ok(*steps.pop(0).split()[1:])
    subprocess.run(" && ".join(steps), shell=True, check=True)


@pytest.mark.parametrize("setting", ["own", "wheel", "checkout"])
def test_a_patch_applies_by_the_command_on_its_page_and_not_before(learner, model, monkeypatch, tmp_path, setting):
    target = learner.home.harness
    if setting == "own":
        learner.ok("harness", "init")
    elif setting == "wheel":
        monkeypatch.setattr(reflector_proposals, "is_checkout", lambda: False)
    else:
        target = shutil.copytree(shipped_harness(), tmp_path / "my checkout" / "harness")
        subprocess.run(["git", "init", "-q"], cwd=target.parent, check=True)
        for module in (prompts, reflector_proposals):
            monkeypatch.setattr(module, "bundled", lambda: target.parent)
    before = files_in(prompts.harness_folder())
    queue(learner, "Repairs are vague")
    model.script = [proposes(REPAIR)]
    assert "1 proposal" in retro(learner).summary[-1]
    assert files_in(prompts.harness_folder()) == before
    page = proposal(learner)
    assert "a patched copy: no problems" in page and "guardrail" not in page and "<b>" not in page.replace("\\<", "")
    follow(learner, page)
    assert "again, with that fault mended, with" in (target / REPAIR["file"]).read_text()


def test_the_model_sees_the_evidence_and_an_item_is_paid_for_once(reader, model):
    model.script = [says("The answer is drone."), says("Which bee cannot sting?")]
    reader.chat("why?")
    model.requests.clear()
    model.script = [proposes(REPAIR)]
    retro(reader)
    (request,), (blocked,) = model.requests, reader.records("guard_blocked")
    task = json.loads(request["messages"][0]["content"][0]["text"])
    assert [record["kind"] for record in task["evidence"]] == ["learner_said", "guard_blocked"]
    assert blocked["id"] in proposal(reader) and blocked["id"] in reader.records("model_answered")[-1]["cites"]
    shutil.rmtree(reader.home.retros / "proposals")
    retro(reader)
    retro(reader.on(9))
    assert not (reader.home.retros / "proposals").exists()
    (reader.home.retros / "handled.txt").unlink()
    retro(reader)
    assert len(model.requests) == 1 and "Say what to mend" in proposal(reader)


@pytest.mark.parametrize(
    "fault",
    [
        {"file": "../config.toml"},
        {"file": "memory/schema.toml", "old": "[edges.cites]"},
        {"file": "agents/retro-reflector.md", "old": "Never weaken"},
    ],
)
def test_an_edit_that_does_not_hold_is_sent_back_once_and_then_dropped(learner, model, fault):
    queue(learner, "The memory skill is vague")
    model.script = [proposes(REPAIR | fault)] * 2
    assert "could not be used" in retro(learner).warnings[0]
    retro(learner)
    assert len(model.requests) == 2 and not (learner.home.retros / "proposals").exists()


@pytest.mark.parametrize(
    ("old", "new"), [("z", "y"), ("a", "y"), ("", "y"), ("b", "b"), ("b", "\x1b[8m"), ("a b a", "")]
)
def test_an_edit_must_be_exact_visible_and_a_change(old, new):
    with pytest.raises(YatError):
        edited({"f.md": "a b a"}, [Edit(file="f.md", old=old, new=new)])


def test_a_guardrail_and_a_lint_error_are_flagged(learner, model):
    queue(learner, "Too strict")
    model.script = [proposes({"file": "guardrails/3-web-safety.md", "old": "## Web safety", "new": "## Web $safety"})]
    retro(learner)
    assert "**This touches a guardrail**" in proposal(learner) and "brings an error" in proposal(learner)
    assert "3-web-safety.md:1: error: nothing fills in `$safety`" in proposal(learner)


def test_a_failed_call_is_tried_again_and_a_day_has_a_limit(learner, model):
    queue(learner, *(f"Wish {number}" for number in range(ITEMS_A_DAY + 1)))
    model.script = [Fails(400), *[proposes()] * (ITEMS_A_DAY + 1)]
    assert "next retro" in retro(learner).warnings[0]
    assert "1 item left" in retro(learner).summary[-1]
    retro(learner)
    assert len(model.requests) == 1 + ITEMS_A_DAY
    retro(learner.on(2))
    assert [path.suffix for path in learner.home.retros.glob("proposals/*")] == [".md"] * (ITEMS_A_DAY + 1)


def test_a_file_that_an_own_harness_lacks_is_created_by_the_patch(learner, model):
    learner.ok("harness", "init")
    (learner.home.harness / REPAIR["file"]).unlink()
    queue(learner, "Repairs are vague")
    model.script = [proposes(REPAIR)]
    retro(learner)
    follow(learner, proposal(learner))
    assert "mended" in (learner.home.harness / REPAIR["file"]).read_text()


@pytest.mark.parametrize("text", ["a\nb\n", "a\nb", "a\r\nb\r\n", "\ufeffa\nb\n", "-- a\u2028\x0c\n\nb\n", "a\r\nb\nc"])
def test_git_accepts_the_patch_whatever_the_line_endings(tmp_path, text):
    (tmp_path / "f.md").write_bytes(text.encode())
    after = edited({"f.md": text}, [Edit(file="f.md", old="b", new="é\n```\nb2")])
    subprocess.run(["git", "apply"], input=patch_of({"f.md": text}, after, "").encode(), cwd=tmp_path, check=True)
    assert (tmp_path / "f.md").read_bytes().decode() == after["f.md"] != text
