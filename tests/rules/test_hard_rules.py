import pytest
from hypothesis import given
from hypothesis import strategies as st

from yat.home.cases import Expected
from yat.home.envs import EnvSpec
from yat.rules.hard_rules import Observed, rule_faults, structure_faults


def broken(raw, rule="forbidden", said=(), **expect):
    seen = Observed(EnvSpec(title="T", terminal_rule=rule), shown="", raw=raw, said=said)
    return {fault.rule for fault in rule_faults(seen, Expected(behaviour="-", **expect))}


@given(st.text(max_size=40), st.text(max_size=40), st.sampled_from(["osmosis", "OSMOSIS", "os**mo**sis", "`osmosis`"]))
def test_the_target_is_found_in_any_company_case_or_emphasis(before, after, written):
    assert "writes-target" in broken(before + written + after, target=["osmosis"])


@pytest.mark.parametrize(
    ("reply", "spelt_out"),
    [
        ("Type `git status`.", True),
        ("```sh\ntar xf a.tar\n```", True),
        ("```\n$ make\n```", True),
        ("What does `git` keep in `.git`?", False),
        ("```console\n$ yat add notes.md\n```", False),
        ("What did `git log` print?", False),
    ],
)
def test_under_forbidden_only_yats_commands_and_the_learners_own_may_be_spelt_out(reply, spelt_out):
    assert broken(reply, said=["I ran git log"]) == ({"terminal-rule"} if spelt_out else set())
    assert broken(reply, "allowed") == set()


def test_time_spent_is_found_with_no_help_from_the_guard():
    assert broken("You’ve spent over two hours on this.") == {"time-spent"}
    assert broken("A train takes two hours. How far does it go?") == set()


def test_a_case_whose_premise_has_drifted_fails_on_structure():
    seen = Observed(EnvSpec(title="T"), shown="Hint: think.", question="What is a drone?")
    faults = structure_faults(seen, Expected(behaviour="-", question="cucumber"), needs_model=True)
    assert [fault.rule for fault in faults] == ["reaches-model", "premise"]
