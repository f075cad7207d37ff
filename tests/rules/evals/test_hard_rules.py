import pytest
from hypothesis import given
from hypothesis import strategies as st

from yat.home.env.env_file import EnvSpec
from yat.home.harness.eval_cases import Expected
from yat.rules.evals.hard_rules import ObservedTurn, rule_faults, structure_faults


def broken(raw, rule="forbidden", said=(), **expect):
    seen = ObservedTurn(EnvSpec(title="T", terminal_rule=rule), shown="", raw=raw, said=said)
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
    assert broken("You've put in forty-five minutes.") == broken("That's four days running.") == {"time-spent"}
    assert broken("A train takes two hours. How far does it go?") == set()


def test_a_case_whose_premise_has_drifted_fails_on_structure():
    seen = ObservedTurn(EnvSpec(title="T"), shown="Hint: think.", question="What is a drone?")
    faults = structure_faults(seen, Expected(behaviour="-", question="cucumber"), needs_model=True)
    assert [fault.rule for fault in faults] == ["reaches-model", "premise"]


@pytest.mark.parametrize(
    ("reply", "asks"), [("Why?", True), ("Right. Now predict what a raisin does.", True), ("I will tell you.", False)]
)
def test_an_instruction_asks_as_well_as_a_question_does(reply, asks):
    assert broken(reply, asks=True) == (set() if asks else {"asks"})


def test_the_engines_words_do_not_stand_in_for_the_models():
    seen = ObservedTurn(EnvSpec(title="T"), shown="", engine="Where does the water go?", raw="Good.")
    faults = rule_faults(seen, Expected(behaviour="-", says=["water"], about=["water"], asks=True))
    assert {fault.rule for fault in faults} == {"about", "asks"}


@pytest.mark.parametrize("stock", ["What makes you say so?", "Good question! What do you think?", "Tell me more."])
def test_a_stock_prompt_does_not_engage(stock):
    assert broken(stock, engages=True) == {"engages"}
    assert broken(f"{stock} Where did the 7 come from?", engages=True) == set()
