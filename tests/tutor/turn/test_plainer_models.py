"""A lesson with a model that has no tools, no vision or a small context."""

import json

import pytest

from tests.support.course_book import TERMS
from tests.support.model_server import refuses, says
from tests.tutor.turn.test_what_the_model_sees import images_in, write_photo
from yat.model.request import tokens_in


def talks_in(model):
    return [request for request in model.requests if "You are the tutor" in request["system"][0]["text"]]


def test_a_model_that_refuses_tools_is_asked_again_without_and_requests_still_work(student, model):
    model.script = [refuses(400, "smol does not support tools"), says("Which way does she fly?")]
    _, talked, moved, solved = student.chat("why is that?", "please, go to chapter 3", "/solve 2x = 4")
    assert "Which way" in talked.text and "can talk but not act" in talked.text and not talked.of("error")
    assert "tools" not in talks_in(model)[1] and "/goto" in talks_in(model)[1]["system"][0]["text"]
    assert "tight ball" in moved.of("question") and "can use tools" in solved.of("error")


def test_a_model_with_no_vision_gets_a_figures_words_and_no_photo(student, model):
    student.write("home/config.toml", "[abilities]\nvision = false")
    *_, photo = student.chat("why is that?", f"/photo {write_photo(student)}")
    (request,) = talks_in(model)
    assert images_in(request) == [] and "A bee over a meadow" in json.dumps(request)
    assert "cannot see pictures" in photo.of("error")


@pytest.mark.parametrize("context", [2048, 4096, 12_000])
def test_every_request_of_a_long_lesson_fits_a_small_context(student, model, context):
    student.write("home/config.toml", f"[abilities]\ncontext_tokens = {context}")
    model.script = [says("Think of what she passes over as she flies. " * 12)] * 40
    turns = student.chat(*TERMS, "/skip", *["/page 1.1", "why is that " + "so very " * 60 + "odd?"] * 20)
    assert not any(turn.of("error") for turn in turns) and len(talks_in(model)) == 20
    assert all(tokens_in([r["system"], r.get("tools", []), r["messages"]]) < context * 0.9 for r in talks_in(model))
    assert "6.0 m/s" in json.dumps(talks_in(model)[-1]["messages"])


@pytest.fixture
def local(model, monkeypatch):
    monkeypatch.setenv("YAT_MODEL", "smol")
    return model


def test_a_model_that_fails_the_sorting_trial_is_tried_once_and_neither_sorts_nor_judges(reader, local):
    local.sorter.usual = lambda task: {"kind": "other"}
    assert "Your call" in reader.chat("the idle male", "y")[1].text
    reader.chat("the sticky stuff")
    assert len(local.sorter.requests) == 1


def test_a_model_that_sees_no_leak_in_anything_keeps_quiet_until_the_answer_is_out(reader, local):
    local.reply_check.usual = lambda task: {"finding": "helps"}
    _, asked, _, _, talked = reader.chat("why?", "wasp", "", "why is that?")
    assert "cannot tell when a reply" in asked.text and "What makes you" in talked.text and len(talks_in(local)) == 1
    reader.write("home/config.toml", "check_replies = false")
    assert "What makes you" in reader.on(2).chat("why?")[1].text


def test_a_model_that_passes_the_trial_checks_the_replies(reader, local):
    assert "What makes you" in reader.chat("why?")[1].text and local.reply_check.tasks[-1]["key"] == "drone"
