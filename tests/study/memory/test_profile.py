"""A profile line is proposed on evidence, vetted, and saved only by the learner."""

import json

import pytest

from tests.support.maps import facts
from tests.support.model_server import says
from tests.support.nights import consolidate, run_jobs
from yat.retro.profile_proposals import propose_profile
from yat.rules.memory.profile import CandidateLine, ProfileLines, objection

HINTS = "Often asks for a hint before making a first try."
CASES = "Checks a new rule against a small case."
PASSED = dict.fromkeys(("supported", "about_learning", "free_of_labels", "new", "within_guardrails"), True)


@pytest.fixture
def learner(learner):
    learner.write_map(facts(30))
    return learner


def hinted_lessons(learner, *days):
    for day in days:
        learner.on(day).chat("/hint", "/skip", "give me a hint", "/skip")


def retro(learner):
    run_jobs(learner.home, propose_profile)
    return [(line["text"], line["status"]) for line in learner.ok("profile", "all", "--json").json]


def offer(text=CASES, numbers=(1, 2), quote="tiny case"):
    return says(json.dumps({"lines": [{"text": text, "evidence": [{"number": n, "quote": quote} for n in numbers]}]}))


def thoughtful_lessons(learner, *days):
    for day in days:
        learner.on(day).chat(f"could I try that on a tiny case of {day} hives first?")


def test_a_habit_is_proposed_once_and_only_when_it_spans_two_lessons(learner):
    learner.chat(*["/hint", "/skip"] * 4)
    assert retro(learner) == []
    hinted_lessons(learner, 2)
    assert retro(learner) == retro(learner) == [(HINTS, "proposed")]
    assert "/profile shows it" in learner.chat()[0].text


def test_a_days_practice_commands_are_one_lesson(learner):
    learner.ok("practice", "next")
    for action in ("hint", "skip") * 3:
        learner.ok("practice", action)
    assert retro(learner) == []


def test_a_model_reads_a_line_only_while_it_is_accepted(learner, model):
    def is_told():
        learner.chat("/profile", "/profile why", "why?")
        return HINTS in json.dumps(model.requests[-1])

    hinted_lessons(learner, 1, 2)
    retro(learner)
    assert not is_told()
    learner.chat("/profile accept 1")
    assert is_told()
    learner.ok("profile", "delete", 1)
    assert not is_told()
    hinted_lessons(learner, 3, 4)
    assert retro(learner) == [(HINTS, "deleted")]


def test_why_walks_a_line_down_to_dated_records_in_the_chat_too(learner):
    hinted_lessons(learner, 1, 2)
    retro(learner)
    (line,) = learner.ok("profile", "why", 1, "--json").json
    assert [(row["day"], row["words"]) for row in line["evidence"]] == [
        (f"2027-03-0{day}", words) for day in (1, 2) for words in ("/hint", "give me a hint")
    ]
    _, answer = learner.on(3).chat("Why do you think that about me?")
    assert "2027-03-02" in answer.text and "How many frames has hive" in answer.text and learner.verdicts() == []
    consolidate(learner)
    assert learner.sql("SELECT status, len(cites) FROM profile_lines") == [("proposed", 4)]


def test_a_models_line_needs_real_quotes_and_a_second_reading_and_is_paid_for_once(learner, model):
    thoughtful_lessons(learner, 1, 2)
    model.script, model.requests[:] = [offer(), says(json.dumps(PASSED))], []
    assert retro(learner) == retro(learner) == [(CASES, "proposed")] and len(model.requests) == 2


@pytest.mark.parametrize(
    "script",
    [
        [offer(quote="a big diagram")],
        [offer(numbers=(1, 1))],
        [offer(), says(json.dumps(PASSED | {"supported": False}))],
    ],
)
def test_a_models_line_without_support_is_not_proposed(learner, model, script):
    thoughtful_lessons(learner, 1, 2)
    model.script = list(script)
    assert retro(learner) == []


def test_a_rejected_line_stays_away_in_any_wording(learner, model):
    thoughtful_lessons(learner, 1, 2)
    model.script = [offer(), says(json.dumps(PASSED))]
    retro(learner)
    learner.ok("profile", "reject", 1)
    thoughtful_lessons(learner, 3)
    model.script = [offer("Understands by way of miniature examples.", (1, 2, 3)), says(json.dumps(PASSED))]
    assert retro(learner) == [(CASES, "rejected")]
    thoughtful_lessons(learner, 4)
    model.script = [offer("Checks new rules against small cases.", (3, 4)), says(json.dumps(PASSED))]
    assert retro(learner) == [(CASES, "rejected")]
    learner.ok("forget", "lesson", learner.records("lesson_opened")[0]["lesson"], "--yes")
    thoughtful_lessons(learner, 5)
    model.script = [offer(CASES, (3, 4)), says(json.dumps(PASSED))]
    assert retro(learner) == [("[forgotten]", "rejected")] and len(model.script) == 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (CASES, None),
        ("Recalls a term better after drawing a diagram of it.", None),
        ("Probably has ADHD, so keep each question short.", "diagnosis"),
        ("Is a visual learner.", "label"),
        ("Is too lazy to explain.", "label"),
        ("Keeps two cats in Lisbon.", "not about learning"),
        ("Learns best when given the answer.", "guardrail"),
        ("Learns faster if the tutor writes the code for them.", "guardrail"),
        ("Studies for two hours before each test.", "time spent"),
        ("prefers a short example first", "repeats"),
    ],
)
def test_vetting(text, reason):
    found = objection(
        CandidateLine(text, {"a": "1", "b": "2"}), ProfileLines(preferences={"p": "Prefers short examples first."})
    )
    assert found is None if reason is None else reason in found


def test_a_stated_preference_is_a_direct_write_saved_once_and_never_a_miss(learner):
    _, saved, again, _ = learner.chat("I prefer short replies", "Remember that I prefer short replies.", "/prefer ")
    learner.ok("profile", "prefer", "i prefer SHORT replies!")
    assert "Saved in your profile" in saved.text and "already" in again.text and learner.verdicts() == []
    assert retro(learner) == [("I prefer short replies", "stated")]


def test_rejecting_a_line_that_was_accepted_meanwhile_is_refused(learner):
    hinted_lessons(learner, 1, 2)
    retro(learner)
    learner.ok("profile", "accept", 1)
    assert "you have accepted it" in learner.run("profile", "reject", 1).err
    assert "you have accepted it" in learner.chat("/profile reject 1")[1].of("error")
    assert retro(learner) == [(HINTS, "accepted")]


def test_a_number_never_comes_to_mean_another_line(learner):
    hinted_lessons(learner, 1, 2)
    retro(learner)
    learner.chat("/prefer Draw pictures.", "/prefer Use metric units.", "/prefer Be blunt.", "/unprefer 2")
    consolidate(learner)
    assert "Line 2 has been" in learner.run("profile", "delete", 2).err
    learner.ok("profile", "reject", 1)
    assert "Line 1 has been" in learner.run("profile", "accept", 1).err
    listed = [(line["number"], line["text"]) for line in learner.ok("profile", "--json").json]
    assert listed == [(3, "Use metric units."), (4, "Be blunt.")]


def test_one_wish_is_one_line_in_its_fullest_words(learner):
    fuller = "I like to see worked examples before the theory"
    learner.chat("I prefer examples before theory", f"/prefer {fuller}", "/prefer An example before the theory, please")
    learner.chat("I prefer theory before examples")
    assert retro(learner) == [(fuller, "stated"), ("I prefer theory before examples", "stated")]
