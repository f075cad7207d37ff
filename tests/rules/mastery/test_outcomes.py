"""What any history of a point must amount to, under either scheduler."""

from datetime import UTC, date, datetime, timedelta
from itertools import accumulate

import pytest
from fsrs import Card, Rating, Scheduler
from hypothesis import given
from hypothesis import strategies as st

from yat.rules.mastery.forecast import forecast
from yat.rules.mastery.outcomes import Outcome, standing, states_after, track_of

START = date(2027, 3, 1)
STEPS = st.lists(
    st.tuples(st.sampled_from(["passed_gate", "correct", "correct", "miss"]), st.integers(0, 70)), max_size=12
)
GATE = ("passed_gate", 0)


def after(*steps, scheduler="ladder", graders=()):
    """A step is a kind of outcome, and the days since the step before."""
    days = accumulate(gap for _, gap in steps)
    outcomes = [
        Outcome(kind=kind, record=str(n), day=START + timedelta(day), seq=n, grader=[*graders, *["rules"] * 20][n])
        for n, ((kind, _), day) in enumerate(zip(steps, days, strict=True))
    ]
    return standing((track_of(outcomes),), scheduler)


def last_day(steps):
    return START + timedelta(sum(gap for _, gap in steps))


def test_punctual_reviews_climb_the_ladder_and_stay_on_its_top():
    steps, gaps = [GATE], []
    for _ in range(8):
        gaps.append((after(*steps).next_review - last_day(steps)).days)
        steps.append(("correct", gaps[-1]))
    assert gaps == [1, 3, 7, 14, 30, 60, 60, 60]


@given(STEPS)
def test_each_event_leaves_the_state_that_a_replay_up_to_it_gives(steps):
    events = after(*steps).events
    left = {event.record: state for event, state in zip(events, states_after(events), strict=True)}
    assert left == {record: after(*steps[: int(record) + 1]).state for record in left}


def test_a_late_review_climbs_one_rung_from_its_own_day():
    assert after(GATE, ("correct", 40)).next_review == START + timedelta(43)


@given(STEPS, st.integers(0, 70))
def test_an_early_review_and_a_repeated_gate_move_no_date(steps, gap):
    steps = [GATE, *steps]
    due = after(*steps).next_review
    assert after(*steps, ("passed_gate", gap)).next_review == due
    is_early = last_day(steps) + timedelta(gap) < due
    assert (after(*steps, ("correct", gap)).next_review == due) == is_early


@given(STEPS, st.integers(0, 70))
def test_any_miss_returns_to_the_first_rung_and_to_explained(steps, gap):
    steps = [GATE, *steps, ("miss", gap)]
    assert (after(*steps).state, after(*steps).next_review) == ("explained", last_day(steps) + timedelta(1))
    assert after(*steps, ("correct", 0)).state == "explained"
    assert after(*steps, ("correct", 1)).state == "recalled"


@given(STEPS)
def test_nothing_but_a_gate_explains_a_point(steps):
    found = after(*(step for step in steps if step[0] != "passed_gate"))
    assert found.state in ("new", "introduced") and found.next_review is None


@given(STEPS)
def test_fsrs_sees_the_same_events_and_changes_only_the_date(steps):
    ladder, fsrs = after(GATE, *steps), after(GATE, *steps, scheduler="fsrs")
    assert (fsrs.events, fsrs.state) == (ladder.events, ladder.state)
    scheduler, card = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False), Card()
    for event in [ladder.events[1], *(event for event in ladder.events if event.kind == "reviewed")]:
        moment = datetime.fromordinal(event.day.toordinal()).replace(tzinfo=UTC)
        card, _ = scheduler.review_card(card, Rating.Again if event.correct is False else Rating.Good, moment)
    assert fsrs.next_review == card.due.date()


@pytest.mark.parametrize(
    ("graders", "expected"),
    [(["learner", "rules"], True), (["rules", "learner"], True), (["model:m", "rules"], False)],
)
def test_a_state_that_rests_on_the_learners_own_verdict_is_self_assessed(graders, expected):
    assert after(GATE, ("correct", 1), graders=graders).self_assessed is expected


@pytest.mark.parametrize(
    ("today", "goal", "outlook", "by_then"),
    [(1, 30, "too_early", None), (9, 19, "behind", 8), (9, 40, "on_track", 10), (9, 5, "past", 4)],
)
def test_the_forecast_carries_the_recent_pace_to_the_goal(today, goal, outlook, by_then):
    standings = [after(GATE)] * 4 + [after()] * 2
    found = forecast(standings, 4, ["mon"], START + timedelta(today), START + timedelta(goal))
    assert (found.points, found.undrafted, found.outlook, found.explained_by_then) == (6, 4, outlook, by_then)
