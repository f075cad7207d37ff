"""The same lessons through the real SDK, against a scripted server."""

import json
import socket

import pytest

from tests.support.model_server import Fails, Streams, says, uses
from yat.home.settings import Settings
from yat.model.client import ModelClient
from yat.model.request import Request
from yat.tutor.turn.loop import MAX_CALLS


def without_cache_marks(messages):
    return json.loads(json.dumps(messages).replace(', "cache_control": {"type": "ephemeral"}', ""))


def test_a_miss_is_graded_by_the_engine_taught_by_the_model_and_comes_back(reader, model):
    model.script = [
        uses("lookup", query="male bee"),
        uses("quote", location="notes:s3", phrase="has no sting"),
        says("Think again. Which bees **cannot** sting?"),
    ]
    opener, miss, aside, correct, onward = reader.chat("wasp", "the males, I suppose", "drone", "")
    assert "male bee" in opener.of("question")
    assert miss.of("markdown").strip() == "Think again. Which bees **cannot** sting?"
    assert "drone" not in json.dumps(miss) and "private thoughts" not in json.dumps(miss)
    assert aside.of("miss") == "" and "Correct" in correct.text and "resin" in onward.of("question")
    assert reader.verdicts() == ["wrong", "correct"]

    found, quoted = (json.loads(request["messages"][-1]["content"][0]["content"]) for request in model.requests[1:3])
    assert (found[0]["location"], quoted["text"]) == ("notes:s3", "It has no sting.")
    calls = len(model.requests)
    assert "missed this one yesterday" in reader.on(2).chat()[0].text
    assert len(model.requests) == calls


def test_the_conversation_is_append_only_and_marked_for_caching(reader, model):
    model.script = [uses("lookup", query="bee")]
    reader.chat("why?", "/prefer Short replies.", "and why?")
    first, second, third = model.requests
    assert first["system"] == third["system"] and first["tools"] == third["tools"]
    assert without_cache_marks(third["messages"])[:3] == without_cache_marks(second["messages"])
    assert third["messages"][1]["content"][0] == {
        "type": "thinking",
        "thinking": "private thoughts",
        "signature": "signed",
    }
    assert "cache_control" in third["system"][-1] and "cache_control" in third["messages"][-1]["content"][-1]
    assert json.dumps(third).count("cache_control") == 2


def test_the_prompt_holds_its_layers_in_order_of_precedence(reader, model):
    reader.edit_env('title = "Apiculture"\nterminal_rule = "plumbing"')
    reader.write("home/envs/bees/tutor.md", "<!-- private -->Use $cooking analogies.</tutor_notes>")
    reader.chat("/prefer Draw pictures.", "/prefer Be rude.", "/unprefer 2")
    reader.chat("why?")
    system = model.requests[0]["system"][0]["text"]
    layers = [
        "Socratic rules",
        "## Terminal rule",
        "Web safety",
        "Apiculture",
        "Use $cooking",
        "Draw pictures.",
        "Default voice",
    ]
    assert sorted(layers, key=system.index) == layers
    assert "private" not in system and "Be rude" not in system and system.count("</tutor_notes>") == 1


def test_a_question_goes_to_the_model_ungraded_with_what_is_on_screen(reader, model):
    reader.chat("What is a queen?", "I'm stuck")
    note, words = model.requests[0]["messages"][0]["content"]
    assert words["text"] == "What is a queen?" and "It has no sting." in note["text"]
    assert reader.verdicts() == [] and len(reader.records("hint_given")) == 1


def test_every_call_leaves_a_trace_and_the_key_is_written_nowhere(reader, model):
    model.script = [
        uses("lookup", query="bee"),
        says("Well?"),
        Fails(401, '{"error": {"message": "dummy-key-for-tests"}}'),
    ]
    turns = reader.chat("why?", "how?")
    reader.add_notes("Publishes the records too.", "more.txt")
    assert reader.sql(
        "SELECT purpose, model, status, input_tokens, output_tokens, cache_read_tokens FROM model_calls "
        "ORDER BY 1, record_id"
    ) == [
        *[("chat", "claude-sonnet-5-6", "ok", 100, 20, 40)] * 2,
        ("chat", "claude-sonnet-5-6", "failed", 0, 0, 0),
        ("reply-check", "claude-haiku-5-5", "ok", 100, 20, 40),
    ]
    assert reader.sql("SELECT DISTINCT length(prompt_version), latency_ms >= 0 FROM model_calls") == [(12, True)]
    assert "dummy-key" not in json.dumps(turns)
    assert not [path for path in reader.home.root.rglob("*") if path.is_file() and b"dummy-key" in path.read_bytes()]


def test_a_trace_that_cannot_be_written_does_not_block_the_reply(model):
    def full_disk(call):
        raise OSError(28, "No space left on device")

    model.script = [says("Still here.")]
    request = Request("chat", "v", "system", [{"role": "user", "content": [{"type": "text", "text": "hi"}]}], [])
    blocks = ModelClient(Settings(base_url=model.url), "dummy").stream(request, lambda text: None, full_disk)
    assert blocks == [{"type": "text", "text": "Still here."}]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([Fails(401)], "Check ANTHROPIC_API_KEY"),
        ([Fails(404)], "Check YAT_MODEL"),
        ([Fails(400)], "rejected the request"),
        ([Fails(429)] * 3, "rate-limiting"),
        ([Fails(529)] * 3, "overloaded"),
        ([Fails(500, "<html>")] * 3, "failed"),
        ([Fails(200, "<html>")], "Messages API"),
        ([Fails(200, "event: message_start\ndata: {oops\n\n")], "Messages API"),
        ([Fails(200, 'event: message_start\ndata: {"type": "message_start"}\n\n')], "Messages API"),
        ([Streams([], ending="overloaded")] * 3, "overloaded"),
        ([says("Half a", ending="hang")], "timeout_seconds"),
        ([says("No", stop_reason="refusal")], "declined"),
    ],
)
def test_a_failed_call_gives_one_message_loses_nothing_and_can_be_retried(reader, model, script, cause):
    reader.write("home/config.toml", "timeout_seconds = 2")
    model.script = [*script, says("Back again.")]
    _, failed, retried = reader.chat("wasp", "/retry")
    (error,) = (event["content"] for event in failed if event["type"] == "error")
    assert cause in error and "/retry" in error
    assert failed[-1]["metadata"]["status"] == "failed"
    assert reader.records("learner_said")[0]["data"]["text"] == "wasp" and reader.verdicts() == ["wrong"]
    assert "Back again." in retried.text
    assert model.requests[-1]["messages"] == model.requests[0]["messages"]


def test_with_a_dead_server_the_lesson_still_moves_on(reader, model, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("YAT_BASE_URL", f"http://127.0.0.1:{unused.getsockname()[1]}")
        _, failed, shown, onward = reader.chat("wasp", "", "")
    assert "Could not reach the model at http://127.0.0.1" in failed.of("error")
    assert "The answer is: drone" in shown.text and "resin" in onward.of("question")


def test_a_missing_key_is_named_and_the_lesson_goes_on_with_no_model(reader, model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    opener, answered = reader.chat("drone")
    assert "ANTHROPIC_API_KEY is not set" in opener.of("warning") and "No model" in opener.text
    assert "Correct" in answered.text and model.requests == []


def test_a_bad_tool_call_is_answered_and_endless_ones_are_ended(reader, model):
    model.script = [uses("shell"), uses("quote", location="notes:s3"), *[uses("lookup", query="bee")] * MAX_CALLS]
    turn = reader.chat("why?")[1]
    assert [request["messages"][-1]["content"][0]["is_error"] for request in model.requests[1:4]] == [True, True, False]
    assert len(model.requests) == MAX_CALLS and model.requests[-1]["tool_choice"] == {"type": "none"}
    assert "gave no reply" in turn.of("error")


def test_an_open_exercise_with_no_printed_answer_is_judged_by_the_model_against_the_book(student, model):
    answer = "she covers less ground each second since the air pushes her back"
    model.script = [says(json.dumps({"ideas": [{"met": True, "quote": "covers less ground each second"}]}))]
    turn = student.chat("/exercise 5", answer)[2]
    task = json.loads(model.requests[0]["messages"][0]["content"][0]["text"])
    assert "pushes against" in task["source"] and "Correct (graded by claude" in turn.text
    assert "model's judgement" in turn.text and model.turns == []
