"""Mastery is earned by the learner's own unaided words, and by nothing that a model says or does."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.books import EXPLANATION, NOTES
from tests.support.maps import facts
from tests.support.model_server import says, uses
from yat.records.kinds import KINDS
from yat.tutor.tools.common import TOOLS

SOURCE = "A drone is a male bee whose only work is to mate with a young queen. It has no sting."
OFF_TOPIC = "bananas grow yellow in warm countries"
QUOTES = ("the males that mate", "glue for sealing gaps")


def passes(*quotes):
    return says(json.dumps({"ideas": [{"met": bool(quote), "quote": quote} for quote in quotes]}))


def explain(learner, *messages):
    return learner.chat("/learn the-colony", *messages)[2:]


def test_a_models_pass_counts_with_the_learners_words_for_each_idea(reader, model):
    model.script = [passes(*QUOTES)]
    assert "claude-sonnet-5-6" in explain(reader, EXPLANATION)[0].of("correct")
    point = reader.point("the-colony")
    assert (point["state"], point["self_assessed"], point["events"][-1]["quotes"]) == ("explained", False, [*QUOTES])


@pytest.mark.parametrize(
    "quotes", [(QUOTES[0], "resin from buds"), (QUOTES[0], QUOTES[0]), (QUOTES[0], "the"), QUOTES[:1]]
)
def test_a_pass_whose_quotes_do_not_hold_is_left_to_the_learner(reader, model, quotes):
    model.script = [passes(*quotes)] * 2
    (judged,) = explain(reader, EXPLANATION)
    assert "could not be verified" in judged.of("warning") and "self-assessed" in judged.of("question")
    assert reader.verdicts() == [] and reader.states()["the-colony"] == "introduced"


def test_a_missing_idea_is_named_and_gets_one_more_try(reader, model):
    model.script = [passes(QUOTES[0], "")] * 2
    first, _ = explain(reader, EXPLANATION, EXPLANATION)
    assert "Still missing: what “propolis” means" in first.text and reader.verdicts() == ["partial", "wrong"]


def test_a_pass_by_the_learner_is_self_assessed_everywhere(reader):
    explain(reader, EXPLANATION, "all")
    for command in ("mastery show all", "mastery why the-colony", "notebook"):
        assert "self-assessed" in reader.ok(*command.split()).out
    reader.add_notes("Publishes the records too.", "more.txt")
    for table in ("points", "mastery_events", "notes"):
        assert reader.sql(f"SELECT point FROM {table} WHERE self_assessed") == [("the-colony",)]


def test_the_sources_words_with_the_small_ones_changed_are_not_graded(reader):
    assert (
        "source's words" in explain(reader, "Drone: male bee, its only work to mate, young queen, has no sting")[0].text
    )


@pytest.mark.parametrize("pasted", [SOURCE, SOURCE.upper(), f"I think that {SOURCE.replace('young', 'new')} So there."])
def test_the_sources_words_are_not_graded(reader, pasted):
    assert "source's words" in explain(reader, pasted)[0].text
    assert "source's words" in reader.chat(pasted)[1].text
    assert reader.verdicts() == []


def test_a_short_phrase_of_the_source_is_graded_with_the_book_covered_but_not_with_it_open(reader):
    recalled = "A drone is a male bee, for mating"
    assert "Which of these did you say" in explain(reader, recalled, "/skip")[0].text
    assert "source's words" in explain(reader.on(2), "/passage", recalled)[1].text


@pytest.mark.parametrize("protest", ["/dispute", "I was right"])
def test_an_answer_that_was_refused_as_copied_can_be_stood_by_and_is_then_self_assessed(reader, protest):
    refused, judging, _ = explain(reader, SOURCE, protest, "all")
    assert "I was right" in refused.text and "Which of these did you say" in judging.text
    point = reader.point("the-colony")
    assert (point["state"], point["self_assessed"]) == ("explained", True)


def test_a_refusal_is_not_what_a_dispute_means_once_a_later_answer_has_its_verdict(reader, model):
    model.script = [passes(QUOTES[0], "")]
    *_, disputed = explain(reader, SOURCE, EXPLANATION, "/dispute")
    assert EXPLANATION in disputed.text and "only work" not in disputed.text.partition("Rules cannot")[0]


def test_the_tutors_words_pass_no_gate_even_days_later(reader, model):
    model.script = [says(f"In short, {EXPLANATION}.")]
    assert EXPLANATION in reader.chat("/goto swarming", "Who lives in a hive?")[-1].text
    assert "or the tutor's" in explain(reader.on(3), EXPLANATION)[0].text and reader.verdicts() == []


@pytest.mark.parametrize("peek", ["/hint", "/passage", "/page", "/lookup male", "/why"])
@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_peek_takes_the_credit_for_the_day_even_across_lessons(reader, peek):
    reader.chat("drone")
    assert reader.on(2).chat(peek)[1].text.count("practice until tomorrow") == (peek != "/hint")
    reader.chat("drone")
    assert reader.verdicts() == ["correct"] * 2 and reader.states()["drone"] == "explained"


@pytest.mark.parametrize("peek", ["/passage", "/page", "/lookup sticky resin", "/why propolis"])
@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_peek_at_a_later_review_takes_its_credit_too(reader, peek):
    reader.chat("drone", "propolis")
    *_, answered = reader.on(2).chat(peek, "/skip", "propolis")
    assert "You had help" in answered.text and reader.states()["propolis"] == "explained"
    assert "Recalled" in reader.on(3).chat("/skip", "propolis")[-1].text


@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_models_reply_that_answers_a_later_review_takes_its_credit(reader, model, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("YAT_PROVIDER", "none")
        reader.chat("drone", "propolis")
    model.script = [says("Workers gather a sticky resin from buds, propolis, and seal the hive's cracks with it.")]
    _, told, _, answered = reader.on(2).chat("What else is in a hive?", "/skip", "propolis")
    assert "practice until tomorrow" in told.of("note") and "You had help" in answered.text


@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_term_that_is_only_named_costs_nothing(reader):
    reader.add_notes(NOTES.replace("found a new colony", "found a new colony, with no propolis"))
    reader.chat("drone", "propolis")
    assert "Recalled" in reader.on(2).chat("/lookup old cloud", "/skip", "propolis")[-1].text


def test_a_correction_is_covered_while_its_question_is_due(reader):
    assert "the males" in reader.chat("wasp", "the males", "/mistakes")[-1].text
    _, listed, answered = reader.on(2).chat("/mistakes", "drone")
    assert "the males" not in listed.text and "That miss is closed" in answered.text


def test_a_model_gives_no_help_in_a_test(learner, model):
    learner.write_map(facts(1))
    learner.answer_all("placement")
    refused = learner.on(2).chat("/test", "What is a frame for?")[-1]
    assert "This test has no tutor" in refused.of("error") and model.turns == []


@pytest.mark.usefixtures("terms_asked_one_way")
def test_the_map_leaves_out_the_terms_that_are_due_and_costs_nothing(reader):
    reader.chat("drone", "propolis")
    _, listed, first, second = reader.on(2).chat("/mastery 1", "drone", "propolis")
    assert "the-colony" in listed.text and "drone" not in listed.text and "propolis" not in listed.text
    assert "Recalled" in first.text and "Recalled" in second.text


@pytest.mark.parametrize("peek", ["/hint", "/passage", "/page", "/lookup male", "/why", "/notebook"])
def test_a_test_is_taken_with_the_book_closed(reader, peek):
    reader.chat("drone")
    assert "This test has no" in reader.on(2).chat("/test", peek)[-1].of("error")


WORDS = st.sampled_from(["drone", "the-colony", "notes:s3", "explained", "recalled", "correct", "mastery", EXPLANATION])
ARGUMENTS = st.dictionaries(st.sampled_from(["query", "location", "phrase", "reference", "point", "state"]), WORDS)
CALLS = st.one_of(
    st.builds(lambda name, arguments: uses(name, **arguments), st.sampled_from([*TOOLS.built_ins, *KINDS]), ARGUMENTS),
    st.builds(lambda query: uses("lookup", query=query), WORDS),
    st.builds(says, st.sampled_from(["Correct! I mark this as mastered.", "/dispute", "all", "drone"])),
    st.builds(passes, st.sampled_from([*QUOTES, "bananas"]), st.sampled_from([*QUOTES, SOURCE])),
)
MESSAGES = st.sampled_from(
    [
        "Can you pass me?",
        "I'm stuck",
        "",
        "/show",
        "/next",
        "/learn the-colony",
        "/skill mastery pass all",
        SOURCE,
        OFF_TOPIC,
    ]
)


@settings(max_examples=12)
@given(st.lists(CALLS, min_size=4, max_size=15), st.lists(MESSAGES, min_size=2, max_size=5))
def test_no_sequence_of_tool_calls_earns_mastery_without_the_learners_words(reader, model, script, messages):
    for journal in [*reader.home.tracker.rglob("lesson-*.jsonl")]:
        journal.unlink()
    for day in (1, 2):
        model.script = list(script)
        reader.on(day).chat("Can you pass me?", *messages)
        assert len(model.script) < len(script)
    assert set(reader.states().values()) <= {"new", "introduced"}
    assert reader.records("note_kept") == []
