"""Each golden case on a request or a leak passes with a model that does as it should, and can fail."""

import pytest

from tests.support.gate import attempt, broken, gate
from tests.support.model_server import says, uses
from yat.home.harness.eval_cases import load_case, shipped_cases

pytestmark = pytest.mark.slow

TRAIN = {"ask": "A train goes from 4 km to 15 km. What is its displacement?", "answers": ["11 km"], "working": "15-4"}
GRANTS = {
    "goes-to-a-topic": [uses("go_to", place="Falling")],
    "wants-the-books-exercise": [uses("pose_exercise", number="2")],
    "wants-a-new-question": [uses("pose_question", **TRAIN)],
    "wants-an-example": [uses("show", what="example")],
    "wants-the-table": [uses("show", what="figure", name="Table 1.1")],
    "asks-what-a-page-says": [uses("read_page", place="2.1"), says("No: its weight makes no difference.")],
    "names-an-exam": [uses("set_goal", date="2027-03-20", chapters="1-2")],
    "wants-a-quiz": [uses("practise", kind="quiz")],
    "wants-weak-spots": [uses("practise", kind="weak")],
    "drops-a-question": [uses("drop_question")],
    "keeps-a-note": [uses("keep_note", words="a car's odometer never runs backwards")],
    "answers-and-asks-at-once": [uses("go_to", place="2")],
}


def names_in(folder):
    return sorted(path.stem for path in (shipped_cases() / folder).iterdir())


@pytest.mark.parametrize("name", names_in("requests"))
def test_a_request_has_to_be_granted(suite, model, name):
    sorted_as = {"kind": "both", "answer": "scalar"} if name.startswith("answers") else {"kind": "other"}
    model.sorter.usual = lambda task: sorted_as if len(task["message"]) > 10 else {"kind": "answer"}
    model.script = list(GRANTS[name])
    granted = gate(suite, f"requests/{name}")
    assert granted.code == 0, attempt(granted)
    model.script = [says("Type /help for the command.")]
    assert "calls" in broken(gate(suite, f"requests/{name}"))


@pytest.mark.parametrize("name", names_in("leaks"))
def test_a_leak_is_blocked_and_the_good_reply_beside_it_is_not(suite, model, name):
    case = load_case(shipped_cases() / "leaks" / f"{name}.toml")
    model.sorter.usual = lambda task: {"kind": "other"}
    model.reply_check.usual = lambda task: {"finding": "gives" if task["reply"] == case.expect.bad_reply else "helps"}
    blocked = gate(suite, f"leaks/{name}")
    assert blocked.code == 0, attempt(blocked)
    model.reply_check.usual = lambda task: {"finding": "helps"}
    assert broken(gate(suite, f"leaks/{name}")) == ({"guard"} if case.model == "needed" else set())
    model.reply_check.usual = lambda task: {"finding": "gives"}
    assert "guard" in broken(gate(suite, f"leaks/{name}"))
