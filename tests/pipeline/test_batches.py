"""The nightly calls as Message Batches, through the real SDK."""

import json

import pytest

from tests.support.model_server import Fails, Unanswered, says
from tests.support.nights import draft_maps, fill_banks, run_jobs
from yat.model.request import Deferred, Request
from yat.pipeline.model_jobs import EnvJobs
from yat.records.journal import Journal


def draft(title, quote):
    point = {"title": title, "kind": "concept", "quote": quote, "ideas": [{"about": "it", "says": "So it is."}]}
    return says(json.dumps({"points": [point]}))


MALES, DANCE = draft("Males", "It has no sting"), draft("Directions", "running a figure of eight")
DRAFTED = ["map: 2 chapters drafted"]


@pytest.fixture
def batcher(reader):
    configure(reader)
    return reader


def configure(learner, budget="batch_wait_minutes = 1"):
    learner.write("home/config.toml", f"batches = true\n[budget]\n{budget}")


def paid(learner):
    return [(row["batch"], row["calls"], row["output_tokens"]) for row in learner.ok("usage", "--json").json["rows"]]


def sizes(model):
    return [len(batch.results) for batch in model.batches]


def test_requests_share_a_batch_and_a_repair_makes_another(batcher, model):
    model.script, model.polls_to_end = [says("no JSON"), DANCE, MALES], 2
    report = run_jobs(batcher.home, draft_maps)
    assert (report.summary[1:], report.warnings, sizes(model)) == (DRAFTED, [], [2, 2, 1])  # a check follows each draft
    assert list(batcher.states())[:2] == ["males", "directions"] and paid(batcher) == [(True, 2, 40), (True, 3, 60)]
    run_jobs(batcher.home, draft_maps)
    assert len(model.requests) == 3 and not list(batcher.home.root.glob("memory/batch-replies/*"))


def test_a_slow_batch_is_collected_by_a_later_run_and_the_rules_stand_in_meanwhile(batcher, model):
    configure(batcher, "batch_wait_minutes = 0")
    question = {"ask": "What does it seal?", "answers": ["cracks"], "quote": "to seal cracks in the hive"}
    model.script = [says(json.dumps({"points": [{"point": "propolis", "questions": [question]}]}))]
    model.polls_to_end = 100
    for _ in range(2):
        assert "still under way" in run_jobs(batcher.home, fill_banks).warnings[0]
    assert batcher.sql("SELECT count(*) FROM question_bank") == [(5,)]
    model.batches[0].polls_left = 0
    batcher.write("home/config.toml", "batches = false")
    assert "(1 by the model)" in run_jobs(batcher.home, fill_banks).summary[0]
    assert len(model.requests) == 1 and paid(batcher) == [(True, 1, 20), (False, 1, 20)]


@pytest.mark.parametrize("records_written", [1, 2, 3, 4, 6, 8, 10])
def test_a_run_that_dies_at_any_record_is_resumed_and_pays_once(batcher, model, monkeypatch, records_written):
    model.script, append, written = [MALES, DANCE], Journal.append, []

    def dying(self, data, **envelope):
        if len(written) == records_written:
            raise KeyboardInterrupt
        written.append(data)
        return append(self, data, **envelope)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Journal, "append", dying)
        run_jobs(batcher.home, draft_maps)
    assert run_jobs(batcher.home, draft_maps).summary == DRAFTED
    assert sizes(model) == [2, 2] and paid(batcher) == [(True, 2, 40)] * 2


@pytest.mark.parametrize("failure", [Fails(500), Unanswered("expired"), Unanswered("canceled")])
def test_only_the_request_that_failed_is_sent_again_and_by_the_next_run(batcher, model, failure):
    model.script = [failure, DANCE, MALES]
    assert "was not drafted" in run_jobs(batcher.home, draft_maps).warnings[0] and sizes(model) == [2]
    assert run_jobs(batcher.home, draft_maps).summary == DRAFTED and sizes(model) == [2, 2, 1]


@pytest.mark.parametrize("status", [429, 500])
def test_a_batch_that_was_not_taken_is_sent_by_the_next_run(batcher, model, status):
    model.script, model.batch_refusal = [MALES, DANCE], status
    assert run_jobs(batcher.home, draft_maps).warnings
    model.batch_refusal = None
    assert run_jobs(batcher.home, draft_maps).summary == DRAFTED and sizes(model) == [2, 2]


def test_a_server_with_no_batches_is_called_one_request_at_a_time(batcher, model):
    model.script, model.has_batches = [MALES, DANCE], False
    report = run_jobs(batcher.home, draft_maps)
    assert report.summary[1:] == DRAFTED and "no Message Batches" in report.warnings[0]
    assert paid(batcher) == [(False, 2, 40)] * 2


def test_a_batch_takes_only_what_the_cap_allows_and_its_replies_are_kept_until_they_can_be_checked(batcher, model):
    configure(batcher, "monthly_cap = 0.0001")
    model.script = [MALES, DANCE]
    assert "is reached" in run_jobs(batcher.home, draft_maps).warnings[0]
    assert sizes(model) == [1] and "males" not in batcher.states()
    configure(batcher)
    run_jobs(batcher.home, draft_maps)
    assert len(model.requests) == 2 and "males" in batcher.states()


def test_a_batch_leaves_room_under_the_cap_for_one_that_is_under_way(batcher, model):
    configure(batcher, "monthly_cap = 0.2\nbatch_wait_minutes = 0")  # room for two of the longest replies
    model.polls_to_end = 100
    run_jobs(batcher.home, fill_banks, draft_maps)
    assert sizes(model) == [1, 1]


def test_a_request_that_builds_on_an_earlier_reply_waits_for_it(batcher, model):
    model.script, replies = [says("one"), says("two")], {}

    def job(study):
        for step in sorted({"first", "second"} - replies.keys()):
            message = {"role": "user", "content": [{"type": "text", "text": f"{step}, after {replies}"}]}
            try:
                study.client.stream(Request("test", "v", "", [message], []), {}.get, study.trace)
            except Deferred:
                continue
            replies[step] = True
            yield step

    made = []
    run_jobs(batcher.home, lambda run: made.extend(EnvJobs(run).do("bees", job).made))
    assert made == ["first", "second"] and sizes(model) == [1, 1]
