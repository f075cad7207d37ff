"""What a look at the book or at a note would cost, and that it is paid once."""

from contextlib import closing

import pytest

from tests.support.books import COLONY
from tests.support.studies import study_of
from yat.errors import YatError
from yat.study.mastery import looking
from yat.web.site import Site

RESIN = ["The sticky resin that workers gather from buds to seal cracks in the hive is called propolis."]


def cost(stake):
    return stake.is_open_question, [status.point.id for status in stake.others]


@pytest.fixture
def thread(reader):
    """With the review of “drone” open, and that of “propolis” to come."""
    reader.chat(*COLONY[:2], "/drop")
    with closing(Site(reader.on(2).home)) as site:
        opened = site.open_lesson("bees")
        assert opened.wait(30)
        yield opened


def send(thread, message):
    thread.send(message)
    assert thread.wait(30)


def test_any_text_costs_the_open_question_and_one_that_answers_another_costs_that_too(reader, thread):
    study = study_of(reader)
    assert cost(looking.stake_in_text(study, ["Honey keeps."], is_set_reading=False)) == (True, [])
    assert cost(looking.stake_in_text(study, RESIN, is_set_reading=False)) == (True, ["propolis"])
    assert looking.stake_in_text(study, ["Honey keeps."], is_set_reading=True).is_free


def test_a_note_costs_only_its_own_point(reader, thread):
    study = study_of(reader)
    costs = [cost(looking.stake_in_points(study, [point])) for point in ("drone", "propolis", "swarm")]
    assert costs == [(True, []), (False, ["propolis"]), (False, [])]


def test_a_question_that_has_had_a_hint_has_nothing_to_lose(reader, thread):
    send(thread, "/hint")
    assert looking.stake_in_points(study_of(reader), ["drone"]).is_free


def test_a_look_that_was_accepted_is_free_from_then_on(reader, thread):
    with thread.between_turns() as lesson:
        looking.accept(lesson, looking.stake_in_text(lesson, RESIN, is_set_reading=False), "page")
    assert looking.stake_in_text(study_of(reader), RESIN, is_set_reading=False).is_free


def test_no_look_is_accepted_in_a_test(reader, thread):
    send(thread, "/test")
    with thread.between_turns() as lesson, pytest.raises(YatError, match="test"):
        looking.accept(lesson, looking.Stake(True, []), "page")
    assert reader.records("help_taken") == []
