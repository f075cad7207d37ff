"""A browser's lesson, on the thread that outlives its page."""

import pytest

from tests.support.model_server import Fails, Silent, says
from yat.errors import YatError
from yat.web.site import Site


@pytest.fixture
def site(reader):
    opened = Site(reader.home, "dummy")
    opened.publish = lambda: None  # it would outlive the test
    yield opened
    opened.close()


def rested(live_lesson):
    assert live_lesson.wait(30)
    return live_lesson


def test_stop_ends_a_reply_and_the_lesson_goes_on(reader, model, site):
    model.script = [says("Think of the hive. Who lives there? And wh", ending="hang"), says("Never shown. Is it?")]
    live_lesson = rested(site.open_lesson("bees"))
    live_lesson.send("why is that?")
    live_lesson.stop()
    events = rested(live_lesson).exchanges[-1].events
    assert events[-1].metadata["status"] == "interrupted"
    assert "Never shown" not in "".join(event.content for event in events)
    live_lesson.send("drone")
    assert rested(live_lesson) is site.live_lesson and reader.verdicts() == ["correct"]


def test_stop_hangs_up_on_a_server_that_has_sent_nothing(reader, model, site):
    model.script = [Silent()]
    live_lesson = rested(site.open_lesson("bees"))
    live_lesson.send("why is that?")
    assert model.is_silent.wait(30)
    live_lesson.stop()
    assert rested(live_lesson).exchanges[-1].events[-1].metadata["status"] == "interrupted"
    assert model.was_hung_up_on.wait(30) and reader.records("model_called")[-1]["data"]["status"] == "interrupted"
    live_lesson.send("/retry")
    assert rested(live_lesson).exchanges[-1].events[-1].metadata["status"] == "completed"


def test_a_tab_left_open_overnight_starts_a_new_lesson_and_keeps_its_answers(reader, site):
    old = rested(site.open_lesson("bees"))
    old.send("wasp")
    rested(old)
    reader.on(2)
    assert site.live_lesson is None and "put away" in old.parting
    with pytest.raises(YatError, match="has ended"):
        old.send("drone")
    new = rested(site.open_lesson("bees"))
    assert new is not old and reader.verdicts() == ["wrong"]
    assert [record["day"] for record in reader.records("lesson_opened")] == ["2027-03-01", "2027-03-02"]


def test_a_second_env_waits_for_the_open_lesson(reader, site):
    reader.ok("env", "new", "other")
    live_lesson = rested(site.open_lesson("bees"))
    with pytest.raises(YatError, match="lesson in bees is still open"):
        site.open_lesson("other")
    assert site.open_lesson("bees") is live_lesson


def test_a_failed_call_offers_a_retry_and_a_test_offers_no_help(reader, model, site):
    model.script = [Fails(400)]
    live_lesson = rested(site.open_lesson("bees"))
    offered = []
    for message in ("why is that?", "/skip", "propolis", "/test"):
        live_lesson.send(message)
        offered.append({reply.label for reply in rested(live_lesson).replies})
    assert {"Retry", "Hint"} <= offered[0] and not {"Retry", "Hint"} & offered[-1] and live_lesson.is_closed_book
