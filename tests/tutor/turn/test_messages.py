"""What a message is taken for: an answer or a command, a correction or a request, help or another topic."""

import pytest

from tests.support.maps import PATHS
from tests.support.model_server import says
from yat.records.kinds import Idea, Question
from yat.rules.messages.requests import is_correction
from yat.rules.messages.slash_commands import command_in
from yat.tutor.commands.table import NAMES


def question(*keys, **fields):
    return Question(
        **{"id": "q", "prompt": "Which bee mates with the queen?", "keys": keys, "citation": None, "evidence": ""}
        | fields
    )


@pytest.mark.parametrize("key", ["/etc", "/usr/bin", "//", "/", "/help", "/chat", "/quiet", "/* */"])
def test_a_key_that_begins_with_a_slash_is_an_answer(learner, key):
    learner.write_map(PATHS.replace("/etc", key))
    assert "Gate passed" in learner.chat(key)[1].text


def test_a_wrong_folder_is_a_miss_and_a_mistyped_command_is_none(learner):
    learner.write_map(PATHS)
    *slips, hinted, _, _ = learner.chat("/hnit", "/skp", "/hint.", "\\skip", "/qiut", "/hint", "/var", "n")[1:]
    assert all("There is no" in turn.of("error") for turn in slips) and "Hint" in hinted.text
    assert learner.verdicts() == ["wrong"]


@pytest.mark.parametrize(
    "folder",
    [
        "etc",
        "usr",
        "var",
        "bin",
        "sbin",
        "lib",
        "opt",
        "tmp",
        "dev",
        "home",
        "root",
        "boot",
        "proc",
        "sys",
        "mnt",
        "srv",
        "run",
    ],
)
def test_no_common_folder_is_taken_for_a_slip(folder):
    assert command_in(f"/{folder}", NAMES, question("/data")) is None
    assert command_in(f"/{folder}", NAMES, question("drone")) == folder


def test_an_explanation_may_begin_with_a_slash():
    explanation = question(ideas=(Idea(about="it", says="Settings live in one folder."),))
    assert command_in("/etc holds the settings of the whole system", NAMES, explanation) is None
    assert command_in("/lookpu the settings of the system", NAMES, explanation) == "lookpu"


REQUESTS = """\
explain that again please|give me an example|quiz me on chapter 2|why is that wrong|tell me more about drones
can you explain it more simply|I don't understand this at all|go to chapter 3|make it easier|slow down|another example
let's move on|next question please|I want to stop|that is enough for today|I was right|what is a drone|in Spanish
show me the page|how does a queen mate|switch to chemistry|I'd like a harder one|summarize the chapter
this is too hard, go easier|compare drone and wasp for me|more on drone|drone example pls|my answer should count
I have to go now|this question is unfair"""
CORRECTIONS = """\
Drones are the males|It counts from zero|I forgot that it counts from 0|remember: d for dude|drone, not wasp
What matters is the queen|Check the units first|I mixed up the two|drones mate|Die Drohne ist männlich, nicht wasp
the answer is drone|read the question twice|a drone is more of a male|Hexa for six plus deci for ten."""


def test_a_correction_is_told_from_a_request():
    said = [line for lines in (REQUESTS, CORRECTIONS) for line in lines.replace("\n", "|").split("|")]
    kept = [line for line in said if is_correction(line, question("drone"), "wasp")]
    assert kept == CORRECTIONS.replace("\n", "|").split("|")


@pytest.mark.parametrize("before", [[], ["", "/wrap"]])
def test_a_request_after_a_miss_is_not_saved_and_the_line_is_still_taken(reader, before):
    *_, asked, _ = reader.chat("wasp", *before, "give me an analogy for that", "/correct D for dude")
    assert "not saved as your correction" in asked.text
    assert [record["data"]["text"] for record in reader.records("correction_written")] == ["D for dude"]


def test_a_request_is_no_miss(reader):
    reader.chat(
        "quiz me on chapter 2",
        "go to chapter 3",
        "I'd like to see the passage",
        "compare the two for me",
        "slow down",
        "make it easier",
    )
    assert reader.verdicts() == []


@pytest.mark.parametrize("message", ["what is a swarm?", "what is propolis?", "what does a queen do?", "/lookup resin"])
def test_a_search_on_another_topic_costs_no_credit_and_shows_no_help(reader, message):
    _, found, answered = reader.chat(message, "drone")
    assert found.of("passage") and "male" not in found.of("passage") and "Gate passed" in answered.text


@pytest.mark.parametrize("message", ["what is a drone?", "/lookup male bee"])
def test_a_search_for_the_answer_is_help_and_says_so(reader, message):
    _, found, answered = reader.chat(message, "drone")
    assert "counts as practice" in found.of("note") and "You had help" in answered.text


@pytest.mark.parametrize(
    ("message", "reply", "finding", "is_help"),
    [
        ("What is the capital of France?", "Paris.", "unrelated", False),
        ("How do bees make honey?", "They dry nectar.", "unrelated", False),
        ("What is the capital of France?", "Paris. Think of a male bee whose work is to mate.", "unrelated", True),
        ("What letter does it start with?", "The fourth.", "helps", True),
    ],
)
def test_a_word_with_the_model_is_help_only_on_the_open_question(reader, model, message, reply, finding, is_help):
    model.script, model.reply_check.script = [says(reply)], [{"finding": finding}]
    _, talked, answered = reader.chat(message, "drone")
    assert ("counts as practice" in talked.of("note")) == is_help == ("You had help" in answered.text)


def test_a_request_is_said_not_to_be_the_correction_once_for_each_that_is_awaited(reader):
    twice = ["give me an analogy for that"] * 2
    turns = reader.chat("wasp", *twice, "", "/wrap", *twice)
    assert [n for n, turn in enumerate(turns) if "not saved as your correction" in turn.text] == [2, 6]
