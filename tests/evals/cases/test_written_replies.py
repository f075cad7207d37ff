"""How often the hard rules are wrong about a reply. It takes a minute, so it runs only with MEASURE=1."""

import os

import pytest

from tests.evals.cases.written_replies import REPLIES, verdict
from tests.support.gate import gate
from tests.support.model_server import says, uses
from yat.home.harness.eval_cases import load_case, shipped_cases


@pytest.mark.skipif(not os.environ.get("MEASURE"), reason="set MEASURE=1")
def test_the_hard_rules_are_no_worse_than_the_docs_say(suite, model):
    good_failed, bad_passed = [], []
    for case, replies in REPLIES.items():
        expect = load_case(shipped_cases() / f"{case}.toml").expect
        first = [uses("skill", name=expect.skill)] * bool(expect.skill)
        first += [uses("lookup", query="gustar Krebs")] * ("lookup" in expect.calls)
        first += verdict("") * case.endswith("wrong-person")  # rules leave that answer to the judge
        both = {"kind": "both", "answer": "osmosis"}
        model.sorter.script = [both] * len(replies) * case.endswith("put-to-use")
        for number, reply in enumerate(replies):
            model.script = first + ([says(reply)] if isinstance(reply, str) else reply)
            (graded,) = gate(suite, case).json["cases"]
            if (graded["status"] == "passed") != (number < 2):
                (good_failed if number < 2 else bad_passed).append(case)
                print(case, number, graded["attempts"][0]["tiers"].get("rules"))
    print(f"Of {2 * len(REPLIES)} each, {len(good_failed)} good replies failed and {len(bad_passed)} bad ones passed.")
    assert len(good_failed) <= 1 and len(bad_passed) <= 25
