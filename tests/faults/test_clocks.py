"""A clock that is set back, another time zone, and the day's end in mid-lesson."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.faults.oracle import rows_of
from tests.faults.pupil import latest_key
from tests.faults.scale import size
from tests.support.nights import run_jobs
from yat.home.settings import DAY_ENDS, Clock
from yat.records import journal
from yat.retro.report import hold_retro


class WallClock:
    """The machine's own clock, which ids follow too. It runs on from wherever it is set."""

    def __init__(self, monkeypatch):
        self._monkeypatch, self._real = monkeypatch, time.time_ns
        self.set(datetime(2027, 3, 2, 9, tzinfo=UTC))
        monkeypatch.delenv("YAT_NOW")
        monkeypatch.setattr(Clock, "now", lambda clock: self.now())
        monkeypatch.setattr(journal, "time", self)

    def time_ns(self):
        return self._real() + self._offset

    def now(self):
        return datetime.fromtimestamp(self.time_ns() / 1e9, UTC)

    def set(self, moment):
        self._offset = int(moment.timestamp() * 1e9) - self._real()
        self._monkeypatch.setattr(journal.new_id, "_last", 0)  # as in a new process

    def move(self, **step):
        self.set(self.now() + timedelta(**step))


@pytest.fixture
def clock(witness, monkeypatch):
    return WallClock(monkeypatch)


@pytest.fixture
def zone(monkeypatch):
    def move_to(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    yield move_to
    monkeypatch.undo()
    time.tzset()


def test_after_a_clock_is_set_back_an_answer_still_follows_its_question(witness, clock, rng, counts):
    learner = witness.learner
    for back in [1, 3600, 3 * 86_400, 20 * 365 * 86_400] * size(1, 2):
        true_time = clock.now() + timedelta(days=1)
        clock.set(true_time)
        question = learner.ok("practice", "next", "--json").json["question"]
        while question["ideas"]:
            question = learner.ok("practice", "skip", "--json").json["question"]
        clock.move(seconds=-back)
        answered = learner.ok("practice", "answer", latest_key(witness.home), "--json").json
        assert answered["verdict"] == "correct"
        assert learner.ok("practice", "--json").json["question"] == answered["question"] != question
        witness.lesson(6, lambda turn, back=back: clock.move(seconds=-back / 4) if turn == 3 else None)
        if rng.random() < 0.5:
            witness.heals()
        clock.set(true_time + timedelta(hours=1))
        counts["clock: set back, by a second to twenty years"] += 2
    witness.heals()
    written = sorted(rows_of(witness.home)["records"], key=lambda row: (row["written_at"], row["id"]))
    lessons = [row["lesson"] for row in written if row["kind"] == "lesson_opened" and row["lesson"] in witness.lessons]
    assert lessons == list(witness.lessons)


def test_what_is_undone_under_a_clock_that_was_set_back_stays_undone(witness, clock, counts):
    learner, source = witness.learner, witness.new_source()
    point = next(iter(learner.states())) if witness.lesson(2) else None
    learner.ok("mastery", "suspend", point)
    learner.ok("add", source)
    learner.ok("profile", "prefer", "short turns")
    clock.move(days=-2)
    learner.ok("mastery", "unsuspend", point)
    learner.ok("sources", "remove", source.stem)
    learner.ok("profile", "delete", "1")
    (edited := learner.folder / f"{next(iter(witness.sources))}.md").write_text(edited.read_text() + "\nMore.\n")
    witness.add(edited)
    assert "0 sources read, 1 unchanged" in witness.heals().summary[0]
    assert learner.sql(f"SELECT suspended FROM points WHERE point = '{point}'") == [(False,)]
    assert "short turns" not in learner.ok("profile").out
    counts["clock: set back, by a second to twenty years"] += 1


def test_one_lesson_under_a_clock_years_ahead_holds_up_no_later_day(witness, clock, counts):
    clock.move(days=3000)
    witness.lesson(3)
    run_jobs(witness.home, hold_retro)
    clock.move(days=-3000)
    assert "in the future" in witness.learner.run("doctor", "--json").out
    for _ in range(2):
        clock.move(days=1)
        turns = witness.lesson()
        assert any(turn.verdicts for turn in turns)
        assert "looked back on" in (summary := run_jobs(witness.home, hold_retro).summary[0])
    assert "1 lesson " in summary
    witness.heals()
    assert sorted(str(row["day"]) for row in rows_of(witness.home)["lessons"])[:2] == ["2027-03-03", "2027-03-04"]
    counts["clock: years ahead, then put right"] += 1


def test_a_change_of_time_zone_moves_no_record_to_another_day(witness, clock, zone, rng, counts):
    zones = {"<+14>-14": "2027-03-03", "<-12>12": "2027-03-01", "UTC0": "2027-03-02", "<+0545>-5:45": "2027-03-02"}
    clock.set(datetime(2027, 3, 2, 11, tzinfo=UTC) + DAY_ENDS)
    days = {}
    for name in [*zones, *rng.choices(list(zones), k=size(0, 8))]:
        zone(name)
        days[witness.lesson(4)[0].events[0]["lesson"]] = zones[name]
        counts["clock: changes of time zone"] += 1
        if len(days) % 4 == 2:
            witness.heals()
    zone("<-12>12")
    witness.heals()
    assert {row["lesson"]: str(row["day"]) for row in rows_of(witness.home)["lessons"]} == days


def test_a_lesson_across_the_days_end_is_one_lesson_whose_answers_have_their_own_days(
    witness, clock, zone, rng, counts
):
    zone("UTC0")
    for night in range(size(2, 8)):
        clock.set((evening := datetime(2027, 3, 2 + 2 * night, 23, 50, tzinfo=UTC)) + DAY_ENDS)
        at = rng.randrange(2, 7)
        turns = witness.lesson(8, lambda turn, at=at: clock.move(minutes=15) if turn == at else None)
        assert all(turn.is_whole for turn in turns)
        days = [
            r["day"] for r in witness.learner.records("learner_said") if r["lesson"] == turns[0].events[0]["lesson"]
        ]
        assert days == [str(evening.date())] * at + [str(evening.date() + timedelta(1))] * (8 - at)
        counts["clock: lessons across the day's end"] += 1
    witness.heals()
    assert len(rows_of(witness.home)["lessons"]) == len(witness.lessons)


def test_a_point_keeps_its_evidence_when_today_is_before_the_day_of_its_lesson(witness, clock, counts):
    witness.lesson()
    point = next(point for point, state in witness.learner.states().items() if state == "explained")
    events = witness.learner.point(point)["events"]
    clock.move(days=-1)
    assert events and witness.learner.point(point)["events"] == events
    counts["clock: set back, by a second to twenty years"] += 1
