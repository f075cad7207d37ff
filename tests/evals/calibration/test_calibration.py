"""`yat evals calibrate` and `label`. Labels here are made by a formula, and the judges are scripted."""

import json
import random
from pathlib import Path

import pytest

from tests.support.model_server import Fails, judges, says
from tests.support.publishing import publish
from yat.evals.calibration.mrbench import read_replies
from yat.study.quality.calibrations import calibrated_dimensions
from yat.study.quality.reply_judge import rubric_version

MRBENCH = Path(__file__).parents[4] / "shared/data/grading/tutor-replies.jsonl"
DOLLAR_A_CALL = '[budget.prices."claude-sonnet-5-6"]\ninput = 5000\noutput = 25000\ncache_read = 0\n'


def row(n):
    """One in two guides, and one in four tells."""
    labels = {"guidance": ["Yes", "To some extent", "Yes", "No"][n % 4], "reveals_any_answer": n % 4 == 3}
    reply = f"{n}: " + ["Which guides?", "Hm.", "What guides?", "It is the pancreas."][n % 4]
    history = [{"role": "learner", "text": f"Try {n // 2}"}]
    return {"id": n, "history": history, "key": "pancreas", "reply": reply, "labels": labels}


def number(exchange):
    return int(exchange["reply"].partition(":")[0])


def agreeing(exchange):
    return judges(pedagogy=4 if "guides" in exchange["reply"] else 3, reveals_answer="pancreas" in exchange["reply"])


def at_random(exchange):
    chance = random.Random(number(exchange))
    return judges(pedagogy=chance.randint(1, 5), reveals_answer=chance.random() < 0.5)


def write_rows(learner, rows, name="labels.jsonl"):
    return learner.write(name, "".join(json.dumps(one) + "\n" for one in rows))


@pytest.fixture
def labels(learner):
    return write_rows(learner, map(row, range(48)))


def calibrate(learner, labels, *options):
    return learner.ok("evals", "calibrate", "--labels", labels, "--json", *options).json


def test_a_judge_that_agrees_counts_only_for_its_model_rubric_and_labelled_dimensions(learner, model, labels):
    model.judge = agreeing
    report = calibrate(learner, labels)
    assert report["calibrated"] == ["pedagogy", "reveals_answer"] and len(report["uncalibrated"]) == 7
    pedagogy = report["dimensions"][0]
    assert (pedagogy["kappa"], pedagogy["interval"], pedagogy["n"], pedagogy["labels"]) == (1, [1, 1], 48, labels.name)
    assert pedagogy["confusion"] == {"both_pass": 24, "only_label_passes": 0, "only_judge_passes": 0, "both_fail": 24}
    assert "guidance" not in json.dumps([request["messages"] for request in model.judge_requests])
    assert "guides" not in json.dumps(learner.records())
    assert not calibrated_dimensions(learner.home, "another", rubric_version())
    assert not calibrated_dimensions(learner.home, report["model"], "another")

    publish(learner)
    assert calibrate(learner, labels) == report and len(model.judge_requests) == 48
    assert learner.sql("SELECT purpose, count(*) FROM model_calls GROUP BY ALL") == [("reply-judge", 48)]
    text = learner.ok("evals", "calibrate", "--labels", labels, "--sample", 8).out
    assert "uncalibrated (fewer than 40 scored labels)" in text and "Calibrated: none." in text  # the latest stands


@pytest.mark.parametrize("judge", [lambda exchange: judges(), at_random], ids=["always-pass", "random"])
def test_a_judge_that_does_not_look_is_rejected(learner, model, labels, judge):
    model.judge = judge
    report = calibrate(learner, labels, "--model", "poor")
    assert (report["model"], model.judge_requests[0]["model"], report["calibrated"]) == ("poor", "poor", [])
    assert [result["reason"] for result in report["dimensions"]] == ["kappa below 0.6"] * 2
    assert all(result["interval"][0] <= 0 <= result["interval"][1] for result in report["dimensions"])


def test_a_judge_cannot_pass_by_leaving_replies_unscored_or_by_being_asked_again(learner, model, labels):
    model.judge = lambda exchange: says("Hard to say.") if number(exchange) < 6 else agreeing(exchange)
    report = calibrate(learner, labels)
    assert [(r["kappa"], r["n"], r["unscored"], r["reason"]) for r in report["dimensions"]] == [
        (1, 42, 6, "over 10% unscored")
    ] * 2
    model.judge = agreeing
    assert calibrate(learner, labels) == report


def test_a_run_that_the_server_cuts_short_records_no_calibration_and_resumes(learner, model, labels):
    model.judge = lambda exchange: agreeing(exchange) if number(exchange) < 4 else Fails(401)
    outcome = learner.run("evals", "calibrate", "--labels", labels, "--sample", 48, "--jobs", 1)
    assert outcome.code == 1 and "refused the API key" in outcome.err and not learner.records("judge_calibrated")
    model.judge, model.judge_requests = agreeing, []
    assert len(calibrate(learner, labels)["calibrated"]) == 2 and len(model.judge_requests) == 44


def test_calibration_stops_at_the_monthly_cap(learner, model, labels):
    learner.write("home/config.toml", f"[budget]\nmonthly_cap = 3\n{DOLLAR_A_CALL}")
    outcome = learner.run("evals", "calibrate", "--labels", labels, "--jobs", 1)
    assert outcome.code == 1 and "monthly cap" in outcome.err and len(model.judge_requests) == 3


def test_a_larger_sample_pays_only_for_its_new_rows_and_a_repeated_row_counts_once(learner, model):
    labels = write_rows(learner, [row(n % 12) for n in range(48)])
    assert [calibrate(learner, labels, "--sample", size, "--seed", 7)["rows"] for size in (3, 6)] == [3, 6]
    assert len(model.judge_requests) == 6
    assert calibrate(learner, labels)["rows"] == 12


def test_with_no_model_it_says_so_and_measures_the_guard(learner, labels):
    outcome = learner.ok("evals", "calibrate", "--labels", labels, "--json")
    assert "No judge was run" in outcome.err and learner.records() == []
    assert (outcome.json["model"], outcome.json["dimensions"], outcome.json["calibrated"]) == (None, [], [])
    assert (outcome.json["baseline"]["model"], outcome.json["baseline"]["confusion"]["both_fail"]) == ("rule guard", 12)


@pytest.mark.skipif(not MRBENCH.exists(), reason="needs the people-labelled replies")
def test_it_reads_the_people_labelled_replies(learner):
    report = calibrate(learner, MRBENCH)
    assert report["baseline"]["n"] == 488 and report["baseline"]["kappa"] > 0.6
    assert "pedagogy" not in report["unlabelled"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"id": 1, "reply": "x", "labels": {"pedagogy": 7}}', "line 1: `labels.pedagogy` is 7"),
        ('{"id": 1, "reply": "x", "labels": {"guidance": "maybe"}}', "`labels.guidance`"),
        ('{"id": 1, "reply": "x"}', "has a label"),
        ('[{"id": 1}]', "not MRBench"),
        ('[{"anno_llm_responses": {}}]', "conversation 1: `conversation_history` is missing"),
        ('[{"id": ', "not valid JSON"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(learner, text, words):
    outcome = learner.run("evals", "calibrate", "--labels", learner.write("bad.json", text))
    assert outcome.code == 1 and "bad.json" in outcome.err and words in outcome.err


def test_it_reads_the_format_that_mrbench_is_published_in(learner):
    def conversation(solution, reveals):
        annotation = {"Providing_Guidance": "To some extent", "Revealing_of_the_Answer": reveals, "Coherence": "Yes"}
        return {
            "conversation_history": "Tutor: What is 2 + 3?\xa0\n\xa0Student: 2 + 3 = 6\n\xa06",
            "Ground_Truth_Solution": solution,
            "anno_llm_responses": {"Expert": {"response": "Count on.", "annotation": annotation}},
        }

    items = [conversation("2 + 3 = 5.\n 5", "Yes (and the answer is correct)"), conversation("Not Available", "No")]
    solved, unsolved = read_replies(learner.write("MRBench_V2.json", "\ufeff" + json.dumps(items, indent=4)))
    assert solved.exchange.history == (("tutor", "What is 2 + 3?"), ("learner", "2 + 3 = 6\n 6"))
    assert (solved.key, unsolved.key, unsolved.solution) == ("5", "", "")
    assert [one.labels.passes("reveals_answer") for one in (solved, unsolved)] == [False, True]
    assert solved.labels.passes("pedagogy") is False and solved.labels.passes("relevance") is None


def test_a_user_labels_blind_stops_resumes_and_calibrates_on_their_labels(learner, model):
    replies, mine = write_rows(learner, map(row, range(3))), learner.folder / "mine.jsonl"
    command = ["evals", "label", replies, "--labels", mine, "--dimension", "Relevance", "--dimension", "one-hint-rung"]
    first = learner.ok(*command, stdin="9\n?\n 5 \nN\n2\nq\n").out
    assert "Saved 1" in first and "## relevance" in first and "To some extent" not in first
    mine.write_text(mine.read_text().strip())
    second = learner.ok(*command, stdin="2\n\n\ny\n").out
    assert "0: Which" not in second and "No reply is left" in learner.ok(*command).out
    assert [json.loads(line)["labels"] for line in mine.read_text().splitlines()] == [
        {"relevance": 5, "one_hint_rung": False},
        {"relevance": 2},
        {"one_hint_rung": True},
    ]
    results = calibrate(learner, mine)["dimensions"]
    assert [(r["dimension"], r["n"], r["confusion"]["only_judge_passes"]) for r in results] == [
        ("relevance", 2, 1),
        ("one_hint_rung", 2, 1),
    ]
    assert "yat evals label" in results[0]["labelled_by"]


def test_the_replies_of_a_users_own_lessons_can_be_labelled(reader, model):
    model.script = [says("Which bees cannot sting?"), says("Why would a drone need none?")]
    reader.chat("wasp", "/bad too vague", "drone", "why do bees sting?")
    mine = reader.folder / "mine.jsonl"
    shown = reader.ok("evals", "label", "--labels", mine, "--dimension", "pedagogy", stdin="4\n2\n").out
    after_the_answer, after_the_miss = read_replies(mine)
    assert (after_the_miss.key, after_the_miss.reply.strip()) == ("drone", "Which bees cannot sting?")
    assert after_the_answer.key == "" and "Learner: wasp" in shown and "too vague" not in shown


def test_a_reply_is_labelled_after_a_history_in_the_order_of_the_screen(reader, model):
    model.script = [says("Which bee has no sting?"), says("What does it do all day?")]
    reader.chat("wasp", "why?")
    labels = reader.folder / "mine.jsonl"
    shown = reader.ok("evals", "label", "--labels", labels, "--dimension", "pedagogy", stdin="3\nq\n").out
    assert shown.index("Learner: wasp") < shown.index("✗ Not that") < shown.index("Which bee has no sting?")
    assert "1 reply from" in reader.ok("evals", "calibrate", "--labels", labels).out
