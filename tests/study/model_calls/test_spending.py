"""`yat usage`, and the monthly cap. Each scripted call reads 100 tokens and 40 from the cache, and writes 20."""

import pytest

from tests.support.nights import draft_maps, run_jobs
from tests.support.publishing import publish
from yat.home.settings import Clock, load_settings
from yat.records.journal import Journal
from yat.records.kinds import ModelCalled

DEAR = '[budget.prices."claude-sonnet-5-6"]\ninput = 5000\noutput = 25000\ncache_read = 0\n'  # $1 a call
QUESTION = "why do bees do that?"


def configure(learner, cap=None, prices=DEAR):
    learner.write("home/config.toml", "[budget]\n" + f"monthly_cap = {cap}\n" * (cap is not None) + prices)


def spend(learner, env="bees", model="claude-sonnet-5-6", purpose="chat", **counts):
    clock = Clock.of(load_settings(learner.home))
    call = ModelCalled(purpose=purpose, model=model, prompt_version="v", status="ok", latency_ms=1, **counts)
    Journal(learner.home.tracker, clock, "study").append(call, env=env)


def test_usage_prices_each_kind_of_token_and_is_the_same_before_and_after_a_publish(reader):
    million = dict.fromkeys(("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"), 1_000_000)
    spend(reader, **million)
    publish(reader)
    spend(reader, **million)
    spend(reader, env=None, purpose="map", batch=True, **million)
    spend(reader, model="my-llama", input_tokens=7)
    report = reader.ok("usage", "--json").json
    assert [(row["purpose"], row["model"], row["calls"], row["cost"]) for row in report["rows"]] == [
        ("chat", "claude-sonnet-5-6", 2, 2 * (2 + 10 + 0.2 + 2.5)),
        ("chat", "my-llama", 1, None),
        ("map", "claude-sonnet-5-6", 1, 7.35),
    ]
    assert (report["cost"], report["unpriced"], report["input_tokens"]) == (36.75, ["my-llama"], 3_000_007)
    assert "$36.75 in 2027-03, without what is unpriced" in reader.ok("usage").out
    publish(reader)
    assert reader.ok("usage", "--json").json == report
    assert reader.ok("usage", "--month", "2027-02", "--json").json["rows"] == []
    assert reader.run("usage", "--month", "March").code == 2


def test_the_cap_stops_a_lesson_midway_and_the_next_from_its_start_until_the_next_month(reader, model, monkeypatch):
    configure(reader, cap=2)
    spend(reader, env="deleted-long-ago", output_tokens=40)
    _, answered, stopped, graded = reader.chat(QUESTION, QUESTION, "drone")
    assert "could not be checked" in answered.of("error") and "cap of $2.00 is reached" in stopped.of("warning")
    assert not stopped.of("error") and "graded by rules" in graded.text
    opener, _ = reader.chat(QUESTION)
    assert "cap of $2.00 is reached" in opener.of("warning") and len(model.requests) == 1
    assert "is reached" in reader.ok("usage", "--json").json["stopped"]
    monkeypatch.setenv("YAT_NOW", "2027-04-01T09:00")
    assert "What makes you say so?" in reader.chat(QUESTION)[1].text


def test_a_flow_that_reaches_the_cap_goes_on_with_no_model(reader, model):
    configure(reader, cap=1)
    report = run_jobs(reader.home, draft_maps)  # the first reply is no draft, and its repair is never asked for
    assert len(model.requests) == 1 and len(report.warnings) == 1 and "is reached" in report.warnings[0]
    assert report.summary[1:] == ["map: 2 chapters drafted"]  # the first had its outline before the call
    assert {"drone", "waggle-dance", "swarm"} <= reader.states().keys()


def test_haiku_has_a_price_and_counts_towards_the_cap(reader, model, monkeypatch):
    monkeypatch.setenv("YAT_MODEL", "claude-haiku-5-5")
    configure(reader, cap=0.6)
    spend(reader, model="claude-haiku-5-5", input_tokens=1_000_000, output_tokens=1_000_000)
    assert "is reached ($0.60 spent)" in reader.chat(QUESTION)[0].of("warning") and not model.requests


@pytest.mark.parametrize("in_use", [True, False])
def test_a_cap_that_lacks_a_price_stops_calls_and_says_so(reader, model, monkeypatch, in_use):
    configure(reader, cap=100)
    if in_use:
        monkeypatch.setenv("YAT_MODEL", "my-llama")
    else:
        spend(reader, model="my-llama", input_tokens=1)
    assert "my-llama has no price" in reader.chat(QUESTION)[0].of("warning") and not model.requests
    configure(reader, cap=100, prices="[budget.prices.my-llama]\ninput = 0\noutput = 0\n")
    assert "What makes you say so?" in reader.chat(QUESTION)[1].text


@pytest.mark.parametrize("typed", ["monthly_cap = -1", "monthly_cap = nan", "[budget.prices.m]\ninput = 1"])
def test_a_wrong_budget_is_named(learner, typed):
    configure(learner, prices=typed)
    outcome = learner.run("usage")
    assert outcome.code == 1 and "config.toml" in outcome.err and "budget." in outcome.err
