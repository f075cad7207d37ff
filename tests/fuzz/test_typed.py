"""The files that a learner types. Lint must agree with the loader, and what yat writes must read back."""

import json
import tomllib
from datetime import date
from pathlib import Path

import pytest

from tests.fuzz.mutation import damaged_bytes, damaged_text, damaged_tree
from tests.support.maps import SUMS
from tests.support.projects import MEETING, PLAN
from yat.errors import YatError
from yat.evals.calibration.mrbench import read_replies
from yat.evals.input_files import ShortAnswer, read_rows
from yat.home.edited_files import parse_toml, read_toml, validate
from yat.home.env.env_file import EnvSpec, load_env
from yat.home.env.point_map import Point, PointMap, append_points, load_map, rename_point
from yat.home.env.project_plan import ProjectPlan, Subtask, Week, add_to_plan, load_plan
from yat.home.harness.eval_cases import Case, shipped_cases
from yat.home.harness.prompts import shipped_harness
from yat.home.harness.skills import Manifest, description_in, split_manifest
from yat.home.paths import bundled
from yat.home.settings import Settings
from yat.lint.line_numbers import yaml_lines
from yat.lint.problems import Text
from yat.lint.tables import check_toml
from yat.rules.memory import notebook_pages
from yat.rules.memory.notes import Note
from yat.rules.project.meetings import agreed_in, day_named, ruled_out
from yat.rules.retro.improvement_queue import QueueItem, items_in, with_items
from yat.text.cleaning import clean

FILE = Path("typed.toml")
ENV = """title = "Bees"
cadence = ["mon", 'Thursday']
sprint_ends = 2027-04-01
goal_date = "2027-06-15"
units = [{ title = "Wax", done = true }, \"\"\"Honey\"\"\"]  # the roadmap
project.evidence."git" = "shop"
"""
CONFIG = """base_url = "http://127.0.0.1:9/v1"
timezone = "Europe/Berlin"
timeout_seconds = 30.5
[schedules]
nightly = "*/5 3 1-15 jan,feb mon"
[budget]
prices = { m = { input = 1, output = 2 } }
"""
CASE = 'version = 1\nlabelled_by = "rules"\nenv = "cells"\nmessage = "Hi"\nsettings = { tier = 1 }\n'
CASE += "[expect]\nbehaviour = \"Greets\"\nsays = ['(?i)\\bhel{1,2}o']\n"
TABLES = {
    EnvSpec: [ENV],
    Settings: [CONFIG],
    PointMap: [SUMS],
    ProjectPlan: [PLAN, 'weeks = [{ tasks = ["One", { title = "Two", expect = "x" }] }]\n'],
    Case: [CASE, min(shipped_cases().rglob("*.toml")).read_text()],
}


@pytest.mark.filterwarnings("ignore::FutureWarning")  # of `re`, on a damaged pattern
@pytest.mark.parametrize("shape", TABLES)
def test_lint_finds_a_problem_in_just_the_files_that_the_loader_refuses(fuzz, shape):
    def check(text):
        problems = list(check_toml(Text(FILE, text), shape))
        assert all(1 <= problem.line <= text.count("\n") + 1 for problem in problems)
        try:
            validate(shape, parse_toml(text, FILE), FILE)
        except YatError as error:
            assert problems and FILE.name in str(error)
            raise
        assert not problems

    sample = TABLES[shape][0]
    fuzz.texts(400, TABLES[shape], check)

    def other_values(chance):
        table = damaged_tree(chance, tomllib.loads(sample))
        return {} if "\\ud800" in repr(table) else table  # which TOML cannot hold

    fuzz(300, other_values, lambda table: validate(shape, table, FILE))


def test_bytes_that_are_no_text(fuzz, tmp_path):
    def check(content):
        (tmp_path / FILE).write_bytes(content)
        read_toml(tmp_path / FILE)

    fuzz(200, lambda chance: damaged_bytes(chance, ENV.encode("utf-8-sig")), check)


def test_editing_a_map_changes_nothing_else(fuzz, learner):
    env = load_env(learner.home, "bees")

    def check(given):
        text, title = given
        learner.write_map(text)
        before, point = load_map(env).points, Point(id="wax", title=title)
        assert append_points(env, [point]).points == (*before, point)
        rename_point(env, "wax", "comb", "")
        assert load_map(env).points == (*before, point.model_copy(update={"id": "comb", "was": ("wax",)}))

    fuzz(150, lambda chance: (damaged_text(chance, [SUMS]), damaged_text(chance, ["The comb"])), check)


def test_adding_to_a_plan_changes_nothing_else(fuzz, learner):
    env, task = load_env(learner.home, "bees"), Subtask(title="Ship it", expect=("a", "b"))

    def check(text):
        learner.write("home/envs/bees/plan.toml", text)
        before = [planned.task for planned in load_plan(env).in_order()]
        add_to_plan(env, [Week(tasks=(task,))])
        assert [planned.task for planned in load_plan(env).in_order()] == [*before, task]

    fuzz.texts(200, TABLES[ProjectPlan], check)


def test_skill_front_matter(fuzz):
    page = (shipped_harness() / "skills/grill/SKILL.md").read_text()

    def check(text):
        description_in(text)
        table, written, _ = split_manifest(text, FILE)
        assert all(line <= written.count("\n") + 1 for line in yaml_lines(written).values() if written.isascii())
        validate(Manifest, table, FILE)

    fuzz.texts(150, [page[: page.index("\n---\n") + 20]], check)


def test_rows_for_the_evals(fuzz, tmp_path):
    path = tmp_path / "rows.jsonl"
    marks = {"Providing_Guidance": "Yes", "Revealing_of_the_Answer": "No"}
    conversation = {"conversation_history": "Tutor: Hi\nStudent: 4", "Ground_Truth_Solution": "2+2\n4"}
    mrbench = json.dumps([conversation | {"anno_llm_responses": {"a": {"response": "Why?", "annotation": marks}}}])
    answer, reply = (
        (bundled() / f"evals/golden/{name}.jsonl").read_text().partition("\n")[0]
        for name in ("short-answers", "tutor-replies")
    )
    for line, read in [(answer, lambda p: read_rows(p, ShortAnswer)), (reply, read_replies), (mrbench, read_replies)]:

        def check(text, read=read):
            path.write_bytes(text.encode())
            assert isinstance(read(path), list)

        fuzz.texts(100, [line], check)
        fuzz(100, lambda chance, line=line: json.dumps(damaged_tree(chance, json.loads(line))), check)


def test_meeting_notes(fuzz):
    talk = (
        "Ann: We agreed to use `pytest`.\nAnn: Don't use Docker.\n**Decisions:**\n| Who | What |\n|---|---|\n| I | Go |"
    )

    def check(text):
        agreements = list(agreed_in(clean(text), "notes.md"))
        assert all(0 < len(agreement.text) <= 200 for agreement in agreements)
        assert set(ruled_out(agreements).values()) <= set(agreements)

    fuzz.texts(300, [MEETING, talk], check)
    fuzz.texts(300, ["2027-02-26.md", "26th February.md", "Feb 26, 2027.txt"], lambda name: day_named(name, 2027))


def test_a_notebook_page_gives_back_its_point_and_each_note(fuzz):
    samples = ["A *drone* is male.\n# No heading\n## 2027-03-01 · gate\n```py\nx = '<b>'\n```\n![a](b)\n---\nUnit: x"]

    def check(given):
        point, text = " ".join(clean(given[0]).split()) or "wax", clean(given[1]).strip() or "Wax."
        note = Note(record="1", point=point, day=date(2027, 3, 1), origin="gate", text=text, self_assessed=False)
        page = notebook_pages.header(point, point, ["Unit: Bees"]) + notebook_pages.section(note) * 2
        assert notebook_pages.point_of(page) == point
        assert [body.split() for body in notebook_pages.bodies(page)] == [notebook_pages.body(note).split()] * 2
        notebook_pages.point_of(f"---\npoint:{given[0]}\n---\n")

    fuzz(400, lambda chance: (damaged_text(chance, ['c# "drone"']), damaged_text(chance, samples)), check)


def test_the_improvement_queue_keeps_what_the_learner_wrote(fuzz):
    item, day = QueueItem("0123abcd", "Slow down", ("a" * 20,)), date(2027, 3, 1)

    def check(queue):
        after = with_items(queue, [item], day)
        assert after.startswith(queue) and items_in(after)[-1] == item

    fuzz.texts(300, [with_items("1. [x] Mine\n   and more\r\n", [item], day)], check)
