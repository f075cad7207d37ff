"""Two lessons that are open in one env at once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from yat.home.settings import load_settings
from yat.tutor.lesson.opening import open_lesson


def window(learner):
    events = []
    tutor = open_lesson(learner.home, load_settings(learner.home), "", "bees", events.append)

    def send(message):
        events.clear()
        tutor.send(message)
        return "\n".join(event.content for event in events)

    return send


@pytest.mark.parametrize("message", ["drone", "/show", "/skip"])
@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_key_that_one_window_showed_earns_nothing_in_the_other(reader, message):
    reader.chat("drone")
    send = window(reader.on(2))
    assert "The answer is: drone" in reader.chat("wasp")[1].text
    told = send(message)
    assert "moved on in another window" in told and "_____" in told
    assert reader.verdicts() == ["correct", "wrong"] and "recalled" not in reader.states().values()
    assert reader.records("question_skipped") == [] and "moved on" not in send("/hint")


def test_a_hint_in_one_window_counts_in_the_other(reader):
    first, second = window(reader), window(reader)
    second("/hint")
    assert "You had help" in first("drone")


def test_records_of_another_env_or_a_command_leave_the_question_alone(reader):
    send = window(reader)
    reader.ok("profile", "prefer", "Short questions, please")
    assert "Gate passed" in send("drone")


def test_after_an_offer_to_wrap_up_the_other_windows_words_are_not_graded_again(reader):
    first = window(reader)
    assert any("wrap up" in first("/skip") for _ in range(8))
    second = window(reader)
    second("/learn drone")
    second("/hint")
    second("what is a swarm?")
    assert "moved on in another window" in first("wasp")
    assert reader.verdicts() == []
    assert "Correct" in first("drone")


def test_a_window_that_closes_leaves_the_question_to_the_other(reader):
    send = window(reader)
    reader.chat()
    assert "Gate passed" in send("drone")


def test_a_question_that_another_window_sealed_anew_is_still_graded(reader):
    first = window(reader)
    reader.chat()
    second = window(reader)
    assert "Gate passed" in first("drone") and "moved on" in second("drone")
    assert reader.verdicts() == ["correct"]


def test_windows_that_open_at_once_share_one_question(reader):
    with ThreadPoolExecutor(4) as pool:
        first, *_ = pool.map(window, [reader] * 4)
    assert len(reader.records("question_asked")) == 1 and "Gate passed" in first("drone")


def test_a_dispute_leaves_the_other_windows_verdict_alone(reader):
    first, second = window(reader), window(reader)
    first("drone")
    assert "moved on" in second("/dispute") and reader.records("retracted") == []
