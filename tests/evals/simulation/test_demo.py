"""`yat demo`, and through it the engine on weeks of lessons."""

import json
import os
import shutil
import subprocess
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.support.learner import YAT
from tests.support.nights import run_jobs
from yat.evals.simulation.demo import fill_home
from yat.evals.simulation.learner_memory import Memory
from yat.home.edited_files import read_toml
from yat.home.env.point_map import PointMap
from yat.home.paths import Home, bundled
from yat.home.settings import Clock
from yat.retro.profile_proposals import propose_profile
from yat.rules.forms.keys import grade
from yat.study.learner import Learner
from yat.study.memory.profile import Profile
from yat.warehouse.connection import Warehouse
from yat.warehouse.query import run_query

pytestmark = pytest.mark.slow

TODAY = date(2027, 3, 1)
DAYS = 40
CLOCK = Clock(datetime(2027, 3, 1, 9, tzinfo=ZoneInfo("UTC")), ZoneInfo("UTC"))
HINTED_BEFORE_TRYING = """
    SELECT count(DISTINCT hint.cites[1]) / (SELECT count(*) FROM records WHERE kind = 'question_asked'),
           count(DISTINCT hint.lesson)
    FROM records hint
    WHERE kind = 'hint_given'
      AND NOT EXISTS (
          FROM records v WHERE (v.data->>'verdict') NOT NULL AND v.cites[1] = hint.cites[1] AND v.id < hint.id
      )
"""


def rows(home, query):
    return run_query(home, query)[1]


def simulate(folder, days, seed=1, clock=CLOCK, **options):
    fill_home(Home(folder), clock, days, seed, lambda day: None, **options)
    return Home(folder)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """One run of the real command, in a home whose settings ask for a model."""
    home = Home(tmp_path_factory.mktemp("demo"))
    home.config.write_text('provider = "anthropic"\nbase_url = "http://127.0.0.1:9"\n')
    env = {name: value for name, value in os.environ.items() if not name.startswith(("ANTHROPIC_", "YAT_"))}
    env |= {"ANTHROPIC_API_KEY": "dummy", "YAT_NOW": f"{TODAY}T09:00", "PYTHONPROFILEIMPORTTIME": "1"}
    command = [YAT, "demo", "--days", str(DAYS), "--seed", "1", "--json", "--home", home.root]
    return home, subprocess.run(command, capture_output=True, text=True, check=True, env=env)


@pytest.fixture
def home(finished):
    return finished[0]


def test_it_publishes_every_state_with_no_model_and_no_prefect(finished):
    home, run = finished
    states = json.loads(run.stdout)["points"]
    assert Counter(states) == Counter(state for (state,) in rows(home, "SELECT state FROM points"))
    assert len(rows(home, "SELECT DISTINCT kind FROM mastery_events")) == 4
    assert states["new"] and states["explained"] + states["recalled"] >= 36
    assert rows(home, "FROM model_calls") == rows(home, "FROM quarantine") == []
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "duckdb" in imported and imported.isdisjoint({"prefect", "anthropic", "great_expectations"})


def test_it_ends_today_after_missed_days_and_a_break(home):
    days = [day for (day,) in rows(home, "SELECT day FROM lessons WHERE closed ORDER BY day")]
    assert (days[0], days[-1]) == (TODAY - timedelta(DAYS - 1), TODAY)
    gaps = {(days[place] - days[place - 1]).days for place in range(1, len(days))}
    assert {1, 2} <= gaps and max(gaps) >= 5


def test_review_dates_follow_the_ladder(home):
    """The rule, written again from its description and sharing no code with the engine."""
    next_gap = {1: 3, 3: 7, 7: 14, 14: 30, 30: 60, 60: 60}
    gap, since, state, seen = {}, {}, defaultdict(lambda: "new"), set()
    for point, kind, day, correct in rows(home, "SELECT point, kind, day, correct FROM mastery_events ORDER BY seq"):
        if kind == "introduced":
            assert state[point] == "new"
            state[point] = kind
        elif kind == "explained" and point not in gap:
            state[point], gap[point], since[point] = kind, 1, day
        elif kind == "recalled":
            assert state[point] == "explained"
            state[point] = kind
        elif kind == "reviewed" and not correct:
            seen.add("miss")
            state[point], gap[point], since[point] = "explained", 1, day
        elif kind == "reviewed" and (day - since[point]).days >= gap[point]:
            gap[point], since[point] = next_gap[gap[point]], day
            seen.add(gap[point])
        elif kind == "reviewed":
            seen.add("early")
    asked = rows(home, "SELECT data FROM records WHERE kind = 'question_asked'")
    used = {point for (data,) in asked for point in json.loads(data)["question"]["uses"]}
    for point, published, next_review in rows(home, "SELECT point, state, next_review FROM points"):
        due = since[point] + timedelta(gap[point]) if point in gap else None
        assert (point, published) == (point, state[point])
        if due and point in used:  # a problem that rests on it puts its review off, by one gap at most
            assert due <= next_review <= due + timedelta(gap[point]), point
        else:
            assert (point, next_review) == (point, due)
    assert seen >= {"miss", "early", 3, 7, 14, 30}


def test_every_event_cites_a_record_of_the_right_kind(home):
    records = {
        id: (kind, day, cites, json.loads(data))
        for id, kind, day, cites, data in rows(home, "SELECT id, kind, day, cites, data FROM records")
    }
    allowed = {
        "introduced": {"question_asked"},
        "explained": {"gate_judged"},
        "recalled": {"answer_graded"},
        "reviewed": {"answer_graded", "gate_judged", "key_shown"},
    }
    events = rows(home, "SELECT point, kind, day, correct, record_id FROM mastery_events ORDER BY seq")
    assert {event[1] for event in events} == set(allowed)
    gated = {}
    for point, event, day, correct, record in events:
        kind, written, cites, data = records[record]
        assert kind in allowed[event] and written == day
        assert (data if event == "introduced" else records[cites[0]][3])["question"]["point"] == point
        if event in ("explained", "recalled") or correct:
            assert (data["verdict"], data["aided"], records[cites[1]][0]) == ("correct", False, "learner_said")
        if event == "explained":
            gated.setdefault(point, day)
        assert event != "recalled" or day > gated[point]


def test_the_learner_corrects_mistakes_keeps_some_notes_and_takes_a_grill(home):
    kinds = {kind for (kind,) in rows(home, "SELECT DISTINCT kind FROM records")}
    assert kinds >= {"note_kept", "note_dropped", "grill_finished"}
    assert rows(home, "FROM mistakes WHERE closed > opened AND correction <> ''")
    assert list(home.envs.glob("demo/notebook/*.md"))


def test_the_habit_shows_in_the_records_and_only_when_planted(home, tmp_path):
    ((share, lessons),) = rows(home, HINTED_BEFORE_TRYING)
    assert share > 0.25 and lessons > 10
    assert rows(simulate(tmp_path, 4, hint_habit=0), HINTED_BEFORE_TRYING) == [(0, 0)]


def test_the_retro_finds_the_planted_habit_on_the_right_evidence_and_no_other(home, tmp_path):
    def proposals(home):
        run_jobs(home, propose_profile)
        return Profile(Learner(home, Clock(), Warehouse(home.warehouse))).why()

    (line,) = proposals(Home(shutil.copytree(home.root, tmp_path / "planted")))
    assert "hint" in line["text"] and len({row["lesson"] for row in line["evidence"]}) > 5
    assert all("hint" in row["words"] and row["question"] for row in line["evidence"])
    assert proposals(simulate(tmp_path / "control", 20, hint_habit=0)) == []


def test_a_seed_fixes_the_history(tmp_path):
    def history(name, seed):
        query = "SELECT kind, written_at, data, len(cites) FROM records ORDER BY id"
        return rows(simulate(tmp_path / name, 5, seed), query)

    assert history("a", 1) == history("b", 1) != history("c", 2)


def test_summer_time_moves_no_lesson_to_another_day(tmp_path):
    zone = ZoneInfo("Europe/Berlin")
    clock = Clock(datetime(2027, 3, 28, 4, 30, tzinfo=zone).astimezone(ZoneInfo("UTC")), zone)
    assert rows(simulate(tmp_path, 2, clock=clock), "SELECT day(day) FROM lessons ORDER BY day") == [(27,), (28,)]


def test_whoever_opens_the_home_is_told_that_it_is_simulated(learner):
    home = learner.folder / "demo"
    learner.ok("demo", "--days", 1, "--home", home)
    assert "--days 1 --seed 1" in (home / "SIMULATED.md").read_text()
    for command in ("chat", "mastery", "today"):
        assert "simulated learner" in " ".join(learner.ok(command, "--home", home).out.split())


def test_a_home_in_use_is_refused_and_left_alone(reader):
    before = sorted(reader.home.root.rglob("*"))
    outcome = reader.run("demo", "--days", 2, "--json")
    assert (outcome.code, outcome.out) == (1, "") and "is not empty" in outcome.err
    assert sorted(reader.home.root.rglob("*")) == before


def test_a_stopped_run_leaves_the_home_empty(tmp_path):
    def press_ctrl_c(day):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fill_home(Home(tmp_path), CLOCK, 5, 1, press_ctrl_c)
    assert list(tmp_path.iterdir()) == []


def test_memory_fades_and_fades_slower_after_recall():
    memory = Memory()
    for point in ("kept", "lost"):
        memory.practise(point, TODAY, recalled=True)
        memory.practise(point, TODAY + timedelta(2), recalled=point == "kept")
    soon, late = TODAY + timedelta(3), TODAY + timedelta(30)
    assert memory.chance("kept", soon) > memory.chance("kept", late) > memory.chance("lost", late)


def test_every_slip_in_the_script_is_a_wrong_answer_and_every_idea_has_its_sentence():
    folder = bundled() / "evals" / "demo"
    script = read_toml(folder / "learner.toml")["points"]
    for point in PointMap.model_validate(read_toml(folder / "env" / "map.toml")).points:
        phrases = script[point.id]
        assert len(phrases.get("explains", ())) == (len(point.ideas) or point.kind == "procedure")
        for question, slip in zip(point.questions, phrases["slips"], strict=True):
            assert grade(question.answers[0], question.answers, question.ask) == "correct"
            assert grade(slip, question.answers, question.ask) != "correct", question.ask
