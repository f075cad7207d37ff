"""A lesson has its chapter drafted while the learner reads, and never waits for it."""

import pytest

from tests.support.drafting import SlowModel, Window, drafts, fact, finish_drafting, script_drafts_only
from tests.support.key_checker import task_in
from tests.support.maps import points
from tests.support.model_server import Fails
from yat.home.settings import Settings

STING = fact("What a male lacks", "What does a male bee lack?", "sting", quote="It has no sting")
DANCE = fact("The dance's shape", "Which numeral does a dancer trace?", "eight", quote="running a figure of eight")


@pytest.fixture
def model(model):
    return script_drafts_only(model)


@pytest.fixture
def slow(model):
    slow = SlowModel(model)
    yield slow
    slow.release()


def test_turns_go_on_meanwhile_and_the_draft_joins_the_lesson_around_what_was_begun(reader, model, slow):
    model.script = [drafts(STING)]
    window = Window(reader)
    assert "male bee" in window.opener and "tokens ($" in window.opener
    assert slow.is_asked.wait(30)
    assert "sticky resin" in window.answer("drone")
    slow.release()
    assert list(points(reader)) == ["drone", "propolis", "what-a-male-lacks"]
    shown = window.answer("propolis")
    assert "Correct" in shown and "What does a male bee lack?" in shown and "tokens" not in shown
    assert reader.states()["drone"] == reader.states()["propolis"] == "explained"


def test_the_next_chapter_is_drafted_when_the_lesson_jumps_there(reader, model):
    model.script = [drafts(), drafts(DANCE)]
    window = Window(reader)
    finish_drafting()
    window.send("/goto Foraging")
    finish_drafting()
    assert [task_in(request)["chapter"] for request in model.requests] == ["The colony", "Foraging"]
    assert "Which numeral" in window.answer("waggle dance")


def test_leaving_does_not_wait_and_the_next_lesson_goes_on_from_what_was_paid_for(reader, model, slow):
    model.script = [drafts(STING)]
    window = Window(reader)
    assert slow.is_asked.wait(30)
    window.tutor.close()
    slow.release()
    assert not model.checker.requests and "what-a-male-lacks" not in points(reader)
    Window(reader)
    finish_drafting()
    assert "what-a-male-lacks" in points(reader) and len(model.requests) == 1


def test_two_windows_pay_once(reader, model, slow):
    model.script = [drafts(STING)]
    Window(reader), Window(reader)
    slow.release()
    assert "what-a-male-lacks" in points(reader) and len(model.requests) == 1


def test_a_failure_is_one_line_and_the_lesson_tries_no_more(reader, model):
    model.script = [Fails(400)]
    window = Window(reader)
    finish_drafting()
    shown = window.answer("drone") + window.send("/goto Foraging")
    finish_drafting()
    assert shown.count("was not drafted") == 1 and "Correct" in shown and len(model.requests) == 1


def test_nothing_is_drafted_past_the_monthly_cap(reader, model):
    reader.write("home/config.toml", "[budget]\nmonthly_cap = 0.0001")
    model.script = [drafts(STING)]
    assert "monthly cap of $0.0001" in Window(reader).opener
    finish_drafting()
    assert len(model.requests) == 1 and not model.checker.requests


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, True),
        ({"base_url": "https://openrouter.ai/api", "model": "qwen"}, True),
        ({"base_url": "http://127.0.0.1:4000"}, True),
        ({"base_url": "http://localhost:11434", "model": "qwen"}, False),
        ({"base_url": "http://192.168.1.5:8080", "model": "qwen"}, False),
        ({"base_url": "http://localhost:11434", "model": "qwen", "drafting": "lessons"}, True),
        ({"drafting": "nightly"}, False),
    ],
)
def test_by_default_a_lesson_does_not_draft_on_the_learners_own_server(settings, expected):
    assert Settings(**settings).drafts_in_lessons == expected
