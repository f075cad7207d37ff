import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier, BrokenBarrierError

from tests.support.model_server import says
from tests.support.nights import fill_banks
from yat.pipeline.run_ledger import recorded_run


def test_two_runs_at_once_lose_nothing_and_pay_once(reader, model):
    question = {"ask": "What does a male lack?", "answers": ["sting"], "quote": "It has no sting"}
    model.script = [says(json.dumps({"points": [{"point": "drone", "questions": [question]}]}))]
    model.script += [says('{"points": []}')] * 8
    together = Barrier(2)

    def run(flow):
        with recorded_run(reader.home, flow) as run:
            with suppress(BrokenBarrierError):
                together.wait(0.5)  # they would go on from here in step, if both could be here
            fill_banks(run)
        return run.report

    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(run, ["nightly", "question_bank"]))
    assert sorted("nothing new" in report.summary[0] for report in reports) == [False, True]
    asked = [json.dumps(request) for request in model.requests]
    assert asked and len(asked) == len(set(asked))
    assert reader.sql("SELECT status FROM flow_runs") == [("completed",)] * 2
    assert reader.sql("SELECT prompt FROM question_bank WHERE prepared_by LIKE 'model:%'") == [(question["ask"],)]
