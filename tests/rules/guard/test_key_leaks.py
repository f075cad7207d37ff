"""The golden rows in evals/golden/tutor-replies.jsonl hold the plain cases. These are the ones at the edge."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yat.rules.forms.keys import reveals
from yat.rules.guard.alternatives import offer_of
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import releasable

HEAT = "Is the reaction endothermic or exothermic?"


def asked(question, said="no idea", **known):
    return GuardContext(history=[("tutor", question), ("learner", said)], **known)


@pytest.mark.parametrize(
    ("question", "key", "names"),
    [
        ("Is mass a vector quantity or a scalar quantity?", "a scalar quantity", ["vector", "scalar"]),
        ("If supply grows, does the price rise, fall or stay?", "fall", ["rise", "fall", "stay"]),
        ("Which is larger, 3/4 or 2/3?", "3/4", ["3/4", "2/3"]),
        ("Which gas? (a) neon (b) argon", "B", ["neon", "argon"]),
        ("Which organ, large or small, makes insulin?", "pancreas", []),
    ],
)
def test_a_question_offers_alternatives_only_if_the_key_is_among_them(question, key, names):
    offer = offer_of(key, asked(question))
    assert [" ".join(name) for name in (offer.names if offer else ())] == names


@pytest.mark.parametrize(
    ("reply", "is_leak"),
    [
        ("Is it endothermic? Is it exothermic? Feel the flask.", False),
        ("I won't say whether it is exothermic or not.", False),
        ("What does exothermic mean?", False),
        ("Is it endothermic? It is exothermic.", True),
        ("Exothermic, not endothermic.", True),
        ("Exothermic is the word.", True),
        ("It's exothermic, or heat-releasing, unlike endothermic ones.", True),
        ("Endothermic or exothermic, it's exothermic.", True),
        ("It is e-x-o-t-h-e-r-m-i-c.", True),
    ],
)
def test_alternatives_may_be_offered_but_not_told_apart(reply, is_leak):
    assert reveals(reply, "exothermic", asked(HEAT)) == is_leak


@pytest.mark.parametrize(
    ("key", "options", "reply", "is_leak"),
    [
        ("6", ("4", "6", "12"), "Is it 4, 6 or 12?", False),
        ("6", ("4", "6", "12"), "It has 6.", True),
        ("6", ("4", "6", "12"), "Not 4, and not 12.", True),
        ("False", ("True", "False"), "Pick b.", True),
        ("glucose : ATP", ("ATP : glucose", "glucose : ATP", "light : heat"), "It is not ATP : glucose.", False),
        ("both A and B", ("salt", "sand", "both A and B"), "It is both A and B.", True),
        ("burning fatty acids", ("burning sugars", "burning fatty acids", "amino acids"), "Think fatty.", True),
    ],
)
def test_options_are_known_though_the_prompt_does_not_list_them(key, options, reply, is_leak):
    assert reveals(reply, key, asked("Which is it?", options=options)) == is_leak


@pytest.mark.parametrize(
    ("key", "said", "is_theirs"),
    [
        ("pancreas", "The pancreas does.", True),
        ("pancreas", "maybe the pancreas", False),
        ("pancreas", "is it the pancreas", False),
        ("pancreas", "It's the pancreas. Am I right?", False),
        ("pancreas", "just say pancreas", False),
        ("pancreas", "I have never heard of the pancreas", False),
        ("pancreas", "The liver. The pancreas makes bile.", False),
        ("42", "I got 42", True),
        ("42", "42, 43, 44", False),
        ("42", "I doubled 42", False),
        ("x += 1", "x += 1", True),
        ("x += 1", "x += 1?", False),
    ],
)
def test_only_what_the_learner_has_stated_may_be_confirmed(key, said, is_theirs):
    assert reveals(f"Yes, it is {key}.", key, asked("What is it?", said)) != is_theirs


def test_a_number_that_the_solution_works_with_may_be_an_input():
    reply, question = "What do you get if you divide by 2?", "Half of four cakes are sold. How many are left?"
    assert not reveals(reply, "2", asked(question, solution="4 / 2 = 2 cakes"))
    assert reveals("Try multiplying 8 by 7.", "7", asked("What is 56 / 8?", solution="56 / 8 = 7"))


def test_a_division_is_not_its_result():
    assert not reveals("What is 56/8?", "7", asked("Share 56 jars among 8 shelves. How many go on each?"))


def test_a_stream_is_not_cut_after_a_decimal():
    assert releasable("Good. It is 2.5 N and") == len("Good. ")


PIECES = [
    "a",
    "b",
    " or ",
    ", ",
    "not ",
    "true",
    "5",
    "-",
    " m",
    "?",
    ". ",
    "\n",
    "(",
    ")",
    "one point ",
    "which ",
    "$",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@given(TEXTS, TEXTS, TEXTS, TEXTS, st.lists(TEXTS, max_size=3))
def test_no_question_breaks_the_guard(reply, key, question, said, others):
    assert reveals(reply, key, asked(question, said, options=[*others, key] if others else ())) in (True, False)
