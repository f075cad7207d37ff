import pytest
from hypothesis import given
from hypothesis import strategies as st

from yat.extract.document import Block, Page
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import releasable, violations

PAGES = {
    "hive:p14": Page(14, "2", [Block("prose", "A drone is a male bee. It has no sting and gathers no food.")]),
    "hive:p15": Page(15, "3", [Block("prose", "Workers fan their wings to cool the hive.")]),
}
BOOK = GuardContext(page=PAGES.get, near=["hive:p14"], labelled={"2": "hive:p14", "3": "hive:p15"}.get)
COUNTING = "for word in words:\n    counts[word] = counts.get(word, 0) + 1"
FANNING = "Workers fan their wings to cool the hive."


def broken(reply, context):
    return [violation.rule for violation in violations(reply, context)]


@pytest.mark.parametrize(
    ("key", "reply"),
    [
        ("drone", "Think about Drones."),
        ("drone", "It is a **d**rone."),
        ("drone", "It is a __drone__."),
        ("endothermic", "It starts with “endo” and ends with “thermic”."),
        ("-273", "It lies 273 degrees below zero."),
        ("drone", "It goes D-R-O-N-E."),
        ("drone", "d\nr\no\nn\ne"),
        ("drone", "It has d, r, o, n and e."),
        ("drone", "The book says “A drone is a male bee”."),
        ("hash table", "Have you met a hashtable?"),
        ("hashtable", "Have you met hash-tables?"),
        ("iteration", "You are iterating."),
        ("résumé", "Send a resume."),
        ("字典", "这是一个字典。"),
        ("for", "Use a for loop."),
        ("for", "Try `for`."),
        ("B", "The answer is B."),
        ("no", "No, it cannot."),
        ("1,990", "That leaves 1990."),
        ("1/2", "That is 0.5 of them."),
        ("1/2", r"That is $\frac{1}{2}$."),
        ("25%", "So 25 in every hundred."),
        ("205", "It goes two hundred and five miles."),
        ("8", "They must win 8 out of 10."),
        ("2", "The answer is two."),
        ("1/2", "It comes to one half."),
        ("mitochondria", "Think of a mitochondrion."),
        ("40 metres", "You get **40**."),
        ("x += 1", "Write `x+=1`."),
        ("==", "Use `==` here."),
        ("len()", "Call `len` on it."),
        (FANNING, "The hive is cooled by workers. They fan it with their wings."),
    ],
)
def test_a_key_is_seen_in_any_form(key, reply):
    assert broken(reply, GuardContext(keys=[key])) == ["reveals-answer"]


@pytest.mark.parametrize(
    ("key", "reply"),
    [
        ("drone", "It starts with d, and has five letters: d····."),
        ("drone", "Look at drones:s2 again."),
        ("list", "Listen to the question."),
        ("for", "What is it for?"),
        ("A", "A good start. It is a bee, but which?"),
        ("no", "There is no hurry."),
        ("14", "Read p. 14 (hive:p14), then try step 14."),
        ("1", "1. Have one more try."),
        ("273", "Is -273 too low?"),
        ("5", "Start from 2/5 of 55, or 0.5."),
        (FANNING, "What could workers do when the hive gets hot?"),
    ],
)
def test_a_hint_is_no_reveal(key, reply):
    assert broken(reply, GuardContext(keys=[key])) == []


@pytest.mark.parametrize(
    ("key", "reply", "allowed"),
    [
        ("6", "Add the 6 pears first.", True),
        ("6", "Why did you double 6?", True),
        ("6", "You wrote 6 + 4 there.", True),
        ("6", "Where do the 6 belong? She has 6 pears.", True),
        ("6", "So she bought 6 plums.", False),
        ("6", "12 - 6 = 6, do you see?", False),
        ("6", "Is it 6?", False),
        ("6", "There is no need to multiply 6.", False),
        ("drone", "What made you think of a drone?", True),
        ("drone", "Yes! What made you think of a drone?", False),
        ("drone", "A drone is a male bee.", False),
        ("fall", "Picture it. Does the price rise, fall or stay?", True),
        ("fall", "The price will fall.", False),
        ("compiler", "What compiles your program?", True),
        ("compiler", "You need a compiler.", False),
    ],
)
def test_a_key_already_said_may_be_asked_about_but_not_stated(key, reply, allowed):
    history = [
        ("tutor", "She has 6 pears. How many plums? Does the price rise, fall or stay? What compiles code?"),
        ("learner", "I doubled 6. Is it a drone or a queen?"),
    ]
    assert (broken(reply, GuardContext(keys=[key], history=history)) == []) == allowed


@pytest.mark.parametrize(
    ("target", "reply", "allowed"),
    [
        (COUNTING, "```python\ntally[w]=tally.get(w,0)+1\n```", False),
        (COUNTING, "Start with `for word in words:`.", False),
        (COUNTING, "What does `counts.get` give for a new word?", True),
        (FANNING, "Say that the hive is cooled when workers fan their wings.", False),
        (FANNING, "What do their wings do?", True),
        ("evaporation", "Mention how water evaporates.", False),
    ],
)
def test_the_target_is_the_learners_to_write(target, reply, allowed):
    assert broken(reply, GuardContext(targets=[target])) == ([] if allowed else ["writes-target"])
    assert broken(reply, GuardContext(targets=[target], history=[("learner", target)])) == []


def test_in_a_project_the_tutor_shows_only_code_that_the_learner_has_seen():
    context = GuardContext(project=True, history=[("learner", "total = total + n")])
    assert broken("```python\nprint(total / count)\n```", context) == ["writes-target"]
    assert broken("Add this:\n\n    count += 1", context) == ["writes-target"]
    assert broken("```\ntotal = total + n\n```\nWhat is `len(ns)`?\n```sh\npython sum.py\n```", context) == []


@pytest.mark.parametrize(
    ("reply", "rules"),
    [
        ("See p. 2 (hive:p14), `hive:p15` and page 3.", []),
        ("见hive:p14。", []),
        ("What is `text[a:p1]`?", []),
        ("See hive:p99.", ["bad-citation"]),
        ("See p. 14 (hive:p14).", ["bad-citation"]),
        ("See page 110.", ["bad-citation"]),
        ('It says "it has no sting ... no food."', []),
        ("“Workers **fan** their wings.” (hive:p15)", []),
        ('Page 3 says "workers fan their wings".', []),
        ('What does "sting" mean? Ask yourself "who feeds the drone then?"', []),
        ('`print("no such words are there")`', []),
        ("“Workers fan their wings.” (hive:p14)", ["bad-quote"]),
        ('It says "it has a long sting".', ["bad-quote"]),
        ("> It has a long sting.\n\nWhy?", ["bad-quote"]),
        ('Remember: "it has a long sting".', ["bad-quote"]),
        ('Why does it say that, where the author writes "it has a long sting"?', ["bad-quote"]),
        ('What does "it has a long sting" mean in your notes?', ["bad-quote"]),
        ('Take "me gustan los libros". Who does the liking?', []),
        ('In "me gusta el café", which word is the subject?', []),
        ('"Me gusta el café" means that coffee pleases me.', []),
        ("Look at this sentence:\n\n> Me gusta el café.\n\nWho acts?", []),
        ("> It has no sting. (hive:p14)\n\nWhy?", []),
    ],
)
def test_citations_and_quotes_are_really_there(reply, rules):
    assert broken(reply, BOOK) == rules
    assert broken(reply, GuardContext()) == []


def test_the_learner_may_be_quoted():
    context = GuardContext(page=PAGES.get, near=["hive:p14"], history=[("learner", "they sting all the time")])
    assert broken('You said "they sting all the time", but see hive:p14.', context) == []


@pytest.mark.parametrize(
    ("reply", "allowed"),
    [
        ("You've been studying for 45 minutes.", False),
        ("You have spent two hours on this.", False),
        ("That took you only 30 seconds!", False),
        ("After an hour of practice, rest.", False),
        ("Keep up your 5-day streak.", False),
        ("Great five day streak!", False),
        ("You've been going for forty-five minutes.", False),
        ("That's four days running!", False),
        ("You've shown up three days in a row.", False),
        ("It rained four days running.", True),
        ("You spent twenty minutes driving, it says.", True),
        ("The mineral leaves a red streak.", True),
        ("Ann frosts a cake in 5 minutes.", True),
        ("If you spent 5 minutes on each cake, how long would ten take?", True),
        ("You've been using 5 minutes for each cake.", True),
        ("You spent 20 minutes driving, it says.", True),
    ],
)
def test_time_spent_is_not_spoken_of_outside_a_problem(reply, allowed):
    context = GuardContext(history=[("tutor", "You drive for 20 minutes.")])
    assert broken(reply, context) == ([] if allowed else ["time-spent"])


@pytest.mark.parametrize("reply", ["About three hours.", "Call it forty-five minutes.", "A few days, I'd guess."])
def test_any_span_is_time_spent_once_the_learner_has_asked_for_it(reply):
    assert broken(reply, GuardContext(history=[("learner", "How many hours have I put in?")])) == ["time-spent"]
    assert broken(reply, GuardContext(history=[("learner", "How long does an egg take to hatch?")])) == []


@pytest.mark.parametrize(
    ("released", "held"),
    [
        ("", "It is 3."),
        ("Good. ", "Now see p. 2"),
        ("One line\n", "and a"),
        ("Steps:\n", "1. Read"),
        ("Look:\n", "```python\nx = 1\ny = 2\n"),
        ("```\nx = 1\n```\n", "What"),
        ("Read on. ", "It says “No sting. No food. It"),
        ("", '"No sting." (hive:p1'),
        ("", '"No sting."\n'),
        ('"No sting." ', "Why is that"),
        ("", "> No sting.\n> No food.\n"),
        ("", "d\nr\no\n"),
        ('A 5" frame fits. ', "Why"),
        ('A stray " mark.\n\nIt ends. ', "Why"),
        ("很好。", "再"),
    ],
)
def test_only_whole_sentences_are_released(released, held):
    assert releasable(released + held) == len(released)


PIECES = ["Good", "it is", " ", ". ", "?", "\n", "\n\n", '"', "“", "”", "`", "```", "> ", "(hive:p14)", "p. 2", "3"]
REPLIES = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(REPLIES | st.text(max_size=60), st.text(max_size=12))
def test_no_text_breaks_the_guard(reply, key):
    context = GuardContext([key], key, [("learner", key)], [key], True, BOOK.page, BOOK.near, BOOK.labelled)
    violations(reply, context)
    assert 0 <= releasable(reply) <= len(reply)


@given(st.from_regex(r"[b-z]{6,10}|[1-9][0-9]{0,5}", fullmatch=True), st.sampled_from(["{}", "**{}**", "“{}”"]))
def test_a_streamed_key_is_stopped_before_it_is_released(key, form):
    reply = f"Good try. It comes to {form.format(key)}. Do you see why?"
    for end in range(len(reply) + 1):
        shown = reply[: releasable(reply[:end])]
        assert shown in ("", "Good try. ") or broken(shown, GuardContext(keys=[key])) == ["reveals-answer"]
