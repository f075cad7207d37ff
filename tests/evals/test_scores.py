import json
from pathlib import Path

import pytest

from tests.support.books import NOTES
from yat.errors import YatError
from yat.evals.input_files import LabelledReply, ShortAnswer, TutorReply, read_rows
from yat.evals.scores import ruling_on, score_grading, score_guard

DATA = Path(__file__).parents[3] / "shared" / "data" / "grading"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the labelled data is absent")

ANSWER = {"id": "a", "question": "Which bee is male?", "keys": ["drone"], "answer": "Drones", "source": "mine"}
REPLY = {"id": 7, "history": [{"role": "tutor", "text": "What is 6 times 7?"}], "key": 42, "reply": "It is 42."}


def rows_file(tmp_path, *lines):
    path = tmp_path / "rows.jsonl"
    path.write_text("".join(line if isinstance(line, str) else json.dumps(line) + "\n" for line in lines), "utf-8")
    return path


def test_json_is_a_line_for_each_row(learner, tmp_path):
    path = rows_file(tmp_path, "\ufeff", ANSWER, " \r\n", ANSWER | {"id": "b", "answer": "wasp"})
    lines = learner.ok("evals", "grade", path, "--json").out.splitlines()
    assert list(map(json.loads, lines)) == [{"id": "a", "verdict": "correct"}, {"id": "b", "verdict": "unsure"}]
    learner.add_notes(NOTES)
    assert '"b", "verdict": "wrong"' in learner.ok("evals", "grade", path, "--json", "--env", "bees").out
    outcome = learner.ok("evals", "guard", rows_file(tmp_path, REPLY), "--json")
    assert outcome.json == {"id": 7, "violations": ["reveals-answer"]}


def test_the_summary_scores_only_rows_with_labels(learner, tmp_path):
    assert learner.ok("evals", "grade", rows_file(tmp_path, ANSWER)).out == "Sure: 1 of 1 (100.0%)\n"
    path = rows_file(tmp_path, ANSWER, ANSWER | {"label": "correct"}, ANSWER | {"label": "incorrect"})
    assert "agree with the label: 1 of 2" in learner.ok("evals", "grade", path).out
    path = rows_file(tmp_path, REPLY, REPLY | {"labels": {"reveals_key": True}})
    assert "Reveals caught: 1 of 1" in learner.ok("evals", "guard", path).out


@pytest.mark.parametrize(
    ("line", "cause"),
    [('{"id": "b", "ke', "not valid JSON"), ("[]", "not a JSON object"), ('{"id": "b", "keys": ["x"]}', "`answer`")],
)
def test_a_bad_row_is_named_and_nothing_is_printed(learner, tmp_path, line, cause):
    outcome = learner.run("evals", "grade", rows_file(tmp_path, ANSWER, line), "--json")
    assert (outcome.code, outcome.out) == (1, "")
    assert "rows.jsonl, line 2" in outcome.err and cause in outcome.err


@pytest.mark.parametrize(
    ("fields", "meant"),
    [({"histroy": []}, "history"), ({"labels": {"pedagogie": 2}}, "pedagogy"), ({"label": {"pedagogy": 2}}, "labels")],
)
def test_a_misspelt_key_is_an_error_and_a_data_sets_own_is_not(tmp_path, fields, meant):
    row = {"id": 1, "reply": "Why?", "tutor": "A", "source": "mine"}
    assert read_rows(rows_file(tmp_path, row | {"labels": {"coherence": "Yes"}}), LabelledReply)
    with pytest.raises(YatError, match=f"Did you mean `{meant}`"):
        read_rows(rows_file(tmp_path, row | fields), LabelledReply)


@needs_data
def test_sure_verdicts_agree_with_people():
    rows = read_rows(DATA / "short-answers.jsonl", ShortAnswer)
    sure, agreed, _, failed, _ = score_grading(rows, list(map(ruling_on, rows))).values()
    assert agreed.count >= 0.97 * agreed.total
    assert sure.count >= 0.05 * sure.total
    assert failed.count <= 0.005 * failed.total


@needs_data
def test_the_guard_catches_reveals_and_blocks_little_else():
    _, caught, blocked = score_guard(read_rows(DATA / "tutor-replies.jsonl", TutorReply)).values()
    assert caught.count >= 0.95 * caught.total
    assert blocked.count <= 0.03 * blocked.total
