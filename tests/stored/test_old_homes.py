"""Homes that earlier releases wrote must open whole. Add a folder for each new format, and never edit one."""

import shutil
from pathlib import Path


def restore(learner, name):
    shutil.rmtree(learner.home.root)
    shutil.copytree(Path(__file__).with_name(name), learner.home.root)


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
