"""A model server that fails at random, in lessons and at night. Each failure's own message is tested with the tutor."""

import json

from tests.faults.oracle import rows_of
from tests.faults.scale import size
from tests.support.model_server import Fails, Streams, says, uses
from yat.pipeline.nightly import run_nightly

FAULTS = {
    "429": lambda rng: Fails(429),
    "529": lambda rng: rng.choice([Fails(529), says("Think of", ending="overloaded")]),
    "nonsense": lambda rng: rng.choice(
        [
            Fails(200, "<html>Sign in to this network</html>"),
            Fails(200, 'event: message_start\ndata: {"type": "message_start", "message": 7}\n\n'),
            Fails(502, "\x00\x01"),
            says(rng.randbytes(60).decode("latin-1")),
            says("half a pair: \ud83d. Or?"),
            says(json.dumps(rng.choice([None, [], 7, {"points": 7, "facts": [None], "verdict": {}}]))),
            says("[" * 5000),
            uses("no_such_tool", what=[1]),
            Streams([{"type": "tool_use", "id": "x", "name": "lookup", "input": [1]}], "tool_use"),
        ]
    ),
    "nothing": lambda rng: rng.choice(
        [Fails(200, ""), Streams([]), says(" "), *(says("Wh", ending=how) for how in ("silent", "torn", "hang"))]
    ),
}


def test_no_answer_is_lost_to_a_failing_model_and_no_failure_is_kept_as_a_reply(witness, model, rng, counts):
    witness.learner.write("home/config.toml", "timeout_seconds = 0.5")
    working = model.answer

    def failing(request):
        counts[f"model server: {kind}"] += 1
        return FAULTS[kind](rng)

    model.answer = failing
    for number, kind in enumerate(list(FAULTS) * size(1, 3)):
        rows, read = rows_of(witness.home), witness.learner.records("lesson_digested")
        turns = witness.lesson(
            6, lambda turn: "why would a keeper of bees ever need such a thing?" if turn == 4 else None
        )
        assert all(turn.events[-1]["type"] == "done" for turn in turns) and any(turn.verdicts for turn in turns)
        report = run_nightly(witness.home)
        assert "failed unexpectedly" not in str(report) and (report.problems or report.warnings), kind
        assert len(rows_of(witness.home)["lessons"]) == len(rows["lessons"]) + 1  # the night still publishes it
        # Only a reply that was paid for, and is no use, ends a lesson's wait to be read for memory.
        is_paid_for = kind == "nonsense" or (kind == "nothing" and number >= len(FAULTS))  # nothing, for a second time
        assert is_paid_for or witness.learner.records("lesson_digested") == read
        witness.move_clock(days=1)
    assert not witness.learner.records("summary_written") and not witness.learner.records("fact_noted")

    def answering(request):
        wanted = json.dumps(request["system"])
        return says(json.dumps({"facts": [], "summary": ""} if '\\"facts\\"' in wanted else {"points": []}))

    model.answer = lambda request: working(request) if "tools" in request else answering(request)
    witness.heals()
    read = {lesson for record in witness.learner.records("lesson_digested") for lesson in record["data"]["lessons"]}
    assert read == set(witness.lessons)


def test_half_a_surrogate_pair_in_a_reply_is_shown_and_kept_as_a_replacement(reader, model):
    model.script = [says("Half a pair: \ud83d. Or?")]
    assert "Half a pair: \ufffd. Or?" in reader.chat("why would a keeper care?", "and why is that?")[1].text
    assert "Half a pair: \ufffd" in str(reader.records("tutor_said")) and len(model.turns) == 2
