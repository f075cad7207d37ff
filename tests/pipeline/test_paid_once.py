"""A reply that is cut off or refused is paid for on one night, and holds up nothing after it."""

import json

import pytest

from tests.support.books import NOTES
from tests.support.model_server import Fails, says
from tests.support.nights import draft_maps, extract_facts, fill_banks, run_jobs
from tests.support.retros import QUEUE, retro
from yat.retro.profile_proposals import propose_profile

POINT = {"title": "Directions", "kind": "concept", "quote": "running a figure of eight"}
DANCE = says(json.dumps({"points": [POINT | {"ideas": [{"about": "it", "says": "So it is."}]}]}))
CUT = says('{"points": [', stop_reason="max_tokens")
useless = pytest.mark.parametrize("bad", [CUT, says("No", stop_reason="refusal")], ids=["cut", "refused"])
either_way = pytest.mark.parametrize("batches", ["false", "true"])


@useless
@either_way
def test_the_next_chapter_is_drafted_and_the_first_is_not_sent_again(reader, model, bad, batches):
    reader.write("home/config.toml", f"batches = {batches}")
    model.script = [bad, DANCE]
    assert "“The colony” was not drafted" in run_jobs(reader.home, draft_maps).warnings[0]
    assert "directions" in reader.states()
    reader.on(2).add_notes(NOTES + "\nA line is added to the last chapter.\n")
    run_jobs(reader.home, draft_maps)
    assert [json.loads(r["messages"][0]["content"][0]["text"])["chapter"] for r in model.requests].count(
        "The colony"
    ) == 1
    assert reader.chat()[0].of("question")


def test_a_batch_that_a_later_night_collects_is_not_sent_again(reader, model):
    reader.write("home/config.toml", "batches = true\n[budget]\nbatch_wait_minutes = 0")
    model.script, model.polls_to_end = [CUT, DANCE], 100
    run_jobs(reader.home, draft_maps)
    model.batches[0].polls_left, model.polls_to_end = 0, 0
    for day in (2, 3):
        run_jobs(reader.on(day).home, draft_maps)
    assert len(model.requests) == 2 and "directions" in reader.states()


@pytest.mark.parametrize("bad", [says("{", ending="torn"), says(" ")], ids=["torn", "empty"])
def test_a_reply_that_may_be_the_servers_fault_is_tried_on_one_more_night(reader, model, monkeypatch, bad):
    with monkeypatch.context() as offline:
        offline.setenv("YAT_PROVIDER", "none")
        for day in (1, 2):
            reader.on(day).chat("I realised that a small example makes the rule clear to me")
    reader.write(f"home/memory/retros/{QUEUE}", "- [ ] Repairs are vague\n")
    model.script, paid = [bad] * 50, []
    for _ in range(3):
        before = len(reader.records("model_called"))
        run_jobs(reader.home, draft_maps, fill_banks, extract_facts, propose_profile)
        retro(reader)
        paid.append({record["data"]["purpose"] for record in reader.records("model_called")[before:]})
    every = {"map", "questions", "memory", "profile", "retro-reflector"}
    assert paid == [every, every, set()]


def test_a_chapter_that_the_server_rejects_does_not_hold_up_the_next(reader, model):
    model.script = [Fails(400), DANCE]
    assert run_jobs(reader.home, draft_maps).summary[1:] == ["map: 1 chapter drafted"]


@useless
@either_way
@pytest.mark.parametrize("job", [fill_banks, extract_facts])
def test_the_bank_and_the_digest_pay_once(reader, model, monkeypatch, job, bad, batches):
    reader.write("home/config.toml", f"batches = {batches}")
    with monkeypatch.context() as offline:
        offline.setenv("YAT_PROVIDER", "none")
        reader.chat("I realised that drones are idle males")
    model.script = [bad] * 9
    assert run_jobs(reader.home, job).warnings
    paid = len(model.requests)
    assert run_jobs(reader.home, job).warnings == [] and len(model.requests) == paid == 1


@useless
def test_the_retro_pays_once_for_the_profile_and_for_each_item(reader, model, monkeypatch, bad):
    with monkeypatch.context() as offline:
        offline.setenv("YAT_PROVIDER", "none")
        for day in (1, 2):
            reader.on(day).chat("I realised that a small example makes the rule clear to me")
    reader.write(f"home/memory/retros/{QUEUE}", "- [ ] Repairs are vague\n- [ ] Hints are long\n")
    model.script = [bad] * 20
    retro(reader)
    run_jobs(reader.home, propose_profile)
    purposes = [record["data"]["purpose"] for record in reader.records("model_called")]
    assert purposes.count("profile") == 1 and purposes.count("retro-reflector") >= 2
    retro(reader.on(9))
    run_jobs(reader.home, propose_profile)
    assert len(model.requests) == len(purposes)
