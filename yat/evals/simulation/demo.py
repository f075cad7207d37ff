"""Fills an empty home by putting the simulated learner through real lessons, day by day, with no model."""

import math
import shutil
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from yat.errors import YatError
from yat.evals.simulation.simulated_learner import HINT_HABIT, Script, SimulatedLearner
from yat.home.edited_files import read_toml, validate
from yat.home.env.env_file import load_env, set_keys
from yat.home.paths import Home, bundled
from yat.home.settings import Clock
from yat.records.journal import Journal
from yat.records.kinds import Simulated
from yat.study.drafting.sources import add_sources
from yat.study.learner import Learner
from yat.study.lesson import Lesson
from yat.tutor.turn.events import Event
from yat.tutor.turn.orchestrator import Orchestrator
from yat.warehouse.connection import Warehouse
from yat.warehouse.load.records import load_records
from yat.warehouse.publish import publishing

ENV = "demo"

_ATTENDANCE = 0.5
_BREAK = (0.55, 0.65)  # where in the run it starts and ends
_LONGEST_BREAK = 21  # days
_PLAN_DAYS = 120  # a run of up to this long leaves the end of the map untouched, so that every state shows
_PLAN_SHARE = 0.85
_DAYS_TO_THE_GOAL = 28  # from the last day
_LESSONS_PER_PUBLISH = 10  # each lesson replays the records since the last one
_NOTICE = """\
# A simulated learner

`yat demo --days {days} --seed {seed}` made this home. A program typed every answer and note in it.
For your own studies, use another folder: `yat start --home FOLDER`.
"""


def fill_home(
    home: Home, clock: Clock, days: int, seed: int, on_day: Callable[[int], None], hint_habit: float = HINT_HABIT
) -> None:
    """Simulates `days` of study. It works in a scratch folder, so a run that is stopped leaves the home empty."""
    _need_empty(home)
    home.create()
    with TemporaryDirectory(prefix=".demo-", dir=home.root) as folder:
        scratch = Home(Path(folder))
        _simulate(scratch, clock, days, seed, on_day, hint_habit)
        _need_empty(home)
        for path in list(scratch.root.iterdir()):
            path.rename(home.root / path.name)


def _need_empty(home: Home) -> None:
    """Settings and hidden files are no history, and stay as they are."""
    if found := sorted(path.name for path in home.root.glob("[!.]*") if path != home.config):
        raise YatError(
            f"{home.root} is not empty (it holds {found[0]}), and a simulated learner must not mix with a real one. "
            "Name a new folder, as in `yat demo --home demo-home`."
        )


def _simulate(home: Home, clock: Clock, days: int, seed: int, on_day: Callable[[int], None], hint_habit: float) -> None:
    shipped, chance, now = bundled() / "evals" / "demo", Random(seed), clock.now()
    script = validate(Script, read_toml(shipped / "learner.toml"), shipped / "learner.toml")
    simulated = SimulatedLearner(script, chance, hint_habit)
    clocks = [_earlier(clock, now, days - day) for day in range(1, days + 1)]
    _set_up(home, clocks[0], shipped, Simulated(days=days, seed=seed))
    set_keys(home.envs / ENV, {"goal_date": clock.today() + timedelta(_DAYS_TO_THE_GOAL)})
    pace = len(script.points) * _PLAN_SHARE / min(days, _PLAN_DAYS)  # new points a day
    warehouse = Warehouse(home.warehouse)
    for number, day in enumerate(_study_days(days, chance), start=1):
        learner = Learner(home, clocks[day - 1], warehouse)
        with warehouse.read():  # no publish can come between, so one attachment serves the whole lesson
            usual = partial(simulated.usual_lesson, aim=math.ceil(pace * day), limit=math.ceil(pace * days))
            _take_lesson(learner, simulated.last_lesson if day == days else usual)
        if day == days or number % _LESSONS_PER_PUBLISH == 0:
            with publishing(home, learner.clock) as staged:
                load_records(staged, home)
        on_day(day)


def _earlier(clock: Clock, now: datetime, days: int) -> Clock:
    """The same time on the learner's wall clock, so that summer time moves no lesson to another day."""
    wall = now.astimezone(clock.zone).replace(tzinfo=clock.zone) - timedelta(days)
    return Clock(wall.astimezone(UTC) if days else now, clock.zone)


def _set_up(home: Home, clock: Clock, shipped: Path, mark: Simulated) -> None:
    Journal(home.tracker, clock, "demo").append(mark)
    (home.root / "SIMULATED.md").write_text(_NOTICE.format(days=mark.days, seed=mark.seed), encoding="utf-8")
    (home.envs / ENV).mkdir(parents=True)
    for path in (shipped / "env").iterdir():
        shutil.copyfile(path, home.envs / ENV / path.name)
    add_sources(home, clock, ENV, [shipped / "bits.md"]).or_raise()


def _study_days(days: int, chance: Random) -> list[int]:
    """The days that have a lesson, counted from 1. The first and the last are always among them."""
    start, end = (round(days * share) for share in _BREAK)
    away = range(start, min(end, start + _LONGEST_BREAK))
    return [
        day for day in range(1, days + 1) if day in (1, days) or (day not in away and chance.random() < _ATTENDANCE)
    ]


def _take_lesson(learner: Learner, messages: Callable[[Lesson], Iterator[str]]) -> None:
    tutor = Orchestrator(learner, load_env(learner.home, ENV), None, _stop_at_trouble)
    tutor.open()
    assert tutor.lesson
    for message in messages(tutor.lesson):
        tutor.send(message)
    tutor.close()


def _stop_at_trouble(event: Event) -> None:
    """A lesson outlives a failed or interrupted turn. A simulation that did would repeat that turn for ever."""
    if event.type == "error":
        raise YatError(f"The simulated learner's lesson failed. {event.content}")
    if event.metadata.get("status") == "interrupted":
        raise KeyboardInterrupt
