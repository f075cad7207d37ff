"""Homes that earlier releases wrote must open whole. Add a folder for each new format or kind, and never edit one.

NAME.json holds what each home came to when it was put under this test: the rows of each query in it.
"""

import json
import re
import shutil
from pathlib import Path
from typing import get_args

import pytest
from pydantic import BaseModel

from tests.support.retros import files_in
from yat.evals.regression.baselines import Baseline
from yat.extract.readers import unwatched
from yat.home.harness.eval_cases import OwnCases, load_case
from yat.home.harness.prompts import harness_text
from yat.home.paths import bundled
from yat.home.settings import Clock, load_settings
from yat.lint.envs import check_home
from yat.ops.export_home import INPUTS
from yat.pipeline.batches import stored_reply
from yat.pipeline.nightly import run_nightly
from yat.records.kinds import KINDS
from yat.records.record import VERSION, Record, parse_record
from yat.retro.files import RetroFiles
from yat.rules.retro.improvement_queue import items_in
from yat.sources.rebuild import rebuild_warehouse
from yat.study.file_problems import IN_AN_ENV
from yat.study.quality.traces import read_trace, trace_files
from yat.study.research.saved_files import files_from_lessons

STORED = Path(__file__).parent
HOMES = sorted(path.parent.name for path in STORED.glob("*/tracker"))
LINES = [line for path in sorted(STORED.glob("*/tracker/*/*.jsonl")) for line in path.read_bytes().splitlines()]


def restore(learner, name):
    shutil.rmtree(learner.home.root)
    shutil.copytree(STORED / name, learner.home.root)


def holds(read, stored):
    """A later version may add fields, and must lose none."""
    if isinstance(stored, dict):
        return all(key in read and holds(read[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(read) == len(stored) and all(map(holds, read, stored))
    return read == stored


def fields_of(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield from (name, *fields_of(field.annotation))
    for inner in get_args(annotation):
        yield from fields_of(inner)


def test_every_kind_of_record_and_of_file_has_a_stored_example():
    assert {json.loads(line)["kind"] for line in LINES} == set(KINDS)
    assert {json.loads(line)["v"] for line in LINES} == set(range(1, VERSION + 1))
    places = [*INPUTS, *(f"envs/*/{name}" for name in IN_AN_ENV)]
    assert [place for place in places if not any(STORED.glob(f"*/{place}"))] == []


def test_every_stored_field_is_still_read():
    assert [line for line in LINES if not holds(json.loads(parse_record(line).as_line()), json.loads(line))] == []


def test_the_docs_name_every_kind_with_its_actor_and_its_fields():
    page = (bundled() / "docs" / "reference" / "tables.md").read_text()
    assert f"format {VERSION}" in page and all(f"`{name}`" in page for name in Record._fields)
    rows = [line.split("|") for line in page.splitlines() if line.startswith("| `")]
    by_kind = {kind: row for row in rows for kind in re.findall(r"`(\w+)`", row[1])}
    nested = page[page.index("### Objects") : page.index("## Versions")]
    for kind, data in KINDS.items():
        assert by_kind[kind][2].strip() == data.actor, kind
        assert set(data.model_fields) <= set(re.findall(r"\w+", by_kind[kind][3])), kind
        assert set(fields_of(data)) <= set(re.findall(r"\w+", by_kind[kind][3] + nested)), kind


@pytest.mark.parametrize("name", HOMES)
def test_a_home_gives_the_rows_that_it_gave_and_no_file_in_it_changes(learner, name):
    restore(learner, name)
    before = files_in(learner.home.root)
    stored = [(record["id"],) for record in learner.records()]
    assert list(check_home(learner.home)) == []
    rebuild_warehouse(learner.home, Clock.of(load_settings(learner.on(4).home)), unwatched)
    assert learner.sql("FROM quarantine") == []
    assert learner.sql("SELECT id FROM records WHERE day < '2027-03-04' ORDER BY id") == stored
    for query, rows in json.loads((STORED / f"{name}.json").read_text()).items():
        assert learner.sql(f"{query} ORDER BY ALL") == list(map(tuple, rows)), query
    assert files_in(learner.home.root).items() >= before.items()


def test_format_1(learner):
    restore(learner, "format-1")
    stored = len(learner.records())
    learner.on(3).add_notes("Publishes the warehouse.", "new.txt")
    assert learner.sql("FROM quarantine") == []
    assert learner.sql("SELECT count(*) FROM records WHERE day < '2027-03-03'") == [(stored,)]
    assert learner.sql("SELECT answer, verdict, grader FROM attempts") == [
        ("wasp", "wrong", "rules"),
        ("glue", "correct", "learner"),
        ("the old queen", "correct", "rules"),
    ]
    assert learner.sql("SELECT text FROM profile_lines") == [("Short replies.",)]
    opener, onward = learner.chat("drone")
    assert "Foraging" in opener.of("block") and "male bee" in opener.of("question")
    assert "figure of eight" in onward.of("question")


def test_format_1_with_a_read_along_memory_and_a_profile(learner):
    restore(learner, "format-1-with-memory")
    learner.on(3).add_notes("Publishes the warehouse.", "new.txt")
    assert learner.sql("FROM quarantine") == []
    assert learner.sql("SELECT text FROM facts WHERE type IN ('mnemonic', 'mistake') ORDER BY type") == [
        ("Thinks that drones sting.",),
        ("drones drone on",),
    ]
    assert learner.sql("SELECT status, len(cites) FROM profile_lines") == [("rejected", 3)]
    assert learner.sql("SELECT count(*) > 0 FROM question_bank") == [(True,)]
    assert {row["stem"]: row["position"] for row in learner.ok("sources", "--json").json} == {
        "new": None,
        "notes": "notes:s4",
    }
    assert learner.ok("quote", "old@dae8ad8c:s1", "About wax").out == "About wax.\n"


def test_format_1_with_a_project_a_problem_evals_and_a_knowledge_base(learner):
    restore(learner, "format-1-with-projects")
    stored = len(learner.records())
    learner.on(3).add_notes("Publishes the warehouse.", "new.txt")
    assert learner.sql("FROM quarantine") == []
    assert learner.sql("SELECT count(*) FROM records WHERE day < '2027-03-03'") == [(stored,)]
    subtasks = learner.ok("project", "--env", "bees", "--json").json["subtasks"]
    assert [(one["status"], one["interventions"]) for one in subtasks] == [("completed", 1), ("current", 0)]
    assert "Get the term with x alone" in str(learner.sql("SELECT data FROM records WHERE kind = 'solve_planned'"))
    assert learner.sql("SELECT count(*) FROM reply_scores WHERE rating = 'good'") == [(1,)]
    assert learner.sql("SELECT count(DISTINCT case_id) FROM eval_runs JOIN eval_scores USING (run)") == [(1,)]
    assert learner.sql("SELECT env, len(sources) FROM knowledge_bases") == [("hive", 1)]
    assert learner.sql("SELECT concept, tool FROM concepts_studied") == [("sealing", "deeptutor")]
    assert learner.sql("SELECT answer, verdict FROM attempts") == [("propolis", "correct")]


def test_format_1_with_every_file(learner):
    restore(learner, "format-1-with-every-file")
    home, records = learner.on(4).home, len(learner.records())
    (page,) = learner.ok("notebook", "--env", "bees", "--json").json["pages"]
    assert "glue for sealing gaps" in page["text"] and len(learner.records()) == records  # it is taken for no edit
    assert "Compiled by yat" in (home.envs / "bees/book.md").read_text()
    learner.ok("notebook", "compile", "--env", "bees")  # which replaces only a book that it knows for its own
    assert "Use SQLite" in learner.chat(env="shop")[0].text

    for path in trace_files(home):
        assert len(list(read_trace(path))) == len(path.read_bytes().splitlines())
    lessons = {path.stem for path in trace_files(home, "bees")}
    assert sorted(path.suffix for path in files_from_lessons(home.envs / "bees", lessons)) == [".dot", ".md", ".svg"]
    retros = RetroFiles(home)
    assert {item.id for item in items_in(retros.read_queue())} == retros.handled("drafted") != set()
    assert [stored_reply(home, path.stem)[0]["type"] for path in home.batch_replies.iterdir()] == ["text"] * 2
    cases = [
        load_case(path) for folder in (OwnCases(home).drafts, OwnCases(home).accepted) for path in folder.iterdir()
    ]
    assert [case.origin.env for case in cases] == ["bees"] * 2
    assert len(Baseline(home, None, lambda case: case.startswith("own/")).read()) == 1
    assert harness_text("agents/repair.md", fault="it is cut short").endswith("Be brief.")


def test_format_1_with_lessons_a_mistake_a_note_and_a_profile_line(learner, terms_asked_one_way):
    """Commit adbedf3 wrote it. In `bio`, the source was corrected after the lesson, and one key was edited by hand."""
    restore(learner, "format-1-with-lessons")
    stored = learner.on(3).records()
    (mistake,) = learner.ok("practice", "mistakes", "--env", "bees", "--json").json
    assert (mistake["answer"], mistake["correction"]) == ("glue", "Resin, called propolis.")
    assert "tree sap" in learner.ok("notebook", "--env", "bees", "--json").json["pages"][0]["text"]
    assert "Keep your replies short." in learner.ok("profile").out
    opener, closed = learner.chat("propolis")
    assert "follows" not in opener.of("warning") and "That miss is closed" in closed.text

    opener, *_ = learner.chat("water diffusion", "ribosome", env="bio")
    assert "2 points with a new answer" in opener.of("warning") and learner.verdicts()[-2:] == ["correct"] * 2
    text = (learner.home.envs / "bio/map.toml").read_text()
    assert '"water diffusion"]  # as in class' in text and "The lysosome" not in text

    assert run_nightly(learner.home).problems == [] and learner.sql("FROM quarantine") == []
    assert [record for record in stored if record not in learner.records()] == []


def test_format_1_with_an_exam_a_dropped_question_and_an_omitted_chapter(learner):
    restore(learner, "format-1-with-an-exam")
    plan = learner.on(3).ok("goal", "--json").json
    assert (plan["date"], plan["chapters"], plan["points_left"]) == ("2027-03-20", [1, 2], 1)
    assert "Winter" in learner.ok("practice", "include", "3").out
