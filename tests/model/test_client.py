"""Retries, advice, cancelling, the small model and the cache."""

import json
import threading

import pytest

from tests.support.model_requests import asking, send
from tests.support.model_server import Fails, Silent, Streams, refuses, says
from yat.home.settings import Settings
from yat.model.client import ModelClient
from yat.model.request import Incomplete, ModelError, is_general


def test_an_overload_before_any_text_is_sent_again_and_both_tries_are_counted(model, client_of):
    model.script, shown, calls = [Streams([], ending="overloaded"), says("Now.")], [], []
    send(client_of(), shown=shown, calls=calls)
    assert shown == ["Now."] and [(call.status, call.input_tokens) for call in calls] == [("ok", 200)]


def test_an_overload_after_text_cuts_a_reply_but_not_one_that_nobody_saw(model, client_of):
    model.script, shown = [*[says("Half a", ending="overloaded")] * 2, says("Whole.")], []
    with pytest.raises(Incomplete) as cut:
        send(client_of())
    assert cut.value.fault == "cut" and len(model.requests) == 1
    send(client_of(), asking(one_off=True), shown)
    assert shown == ["Whole."]


@pytest.mark.parametrize(
    ("provider", "refusal", "advice", "stops_a_job"),
    [
        ("anthropic", refuses(400, "Your credit balance is too low to access the API."), "Add credit", True),
        ("anthropic", refuses(402, "Payment failed"), "payment details", True),
        ("anthropic", refuses(400, "You have reached your specified workspace API usage limits."), "Raise it", True),
        ("anthropic", refuses(429, "No.", details={"error_code": "enforced_spend_limit_reached"}), "Raise it", True),
        ("anthropic", refuses(400, "anthropic-workspace-id is required"), "workspace_id in config.toml", True),
        ("anthropic", refuses(403, "Request not allowed"), "lack permission for m", True),
        ("openrouter", refuses(402, "Insufficient credits"), "Add credit.*openrouter.ai", True),
        ("openrouter", refuses(403, "Key limit exceeded"), "Raise it", True),
        ("openrouter", refuses(403, "Your input was flagged"), "moderation", False),
        ("openrouter", refuses(401, "No auth"), "OPENROUTER_API_KEY", True),
        ("anthropic", Fails(429, retry_after_ms=3_600_000), "rate-limiting", True),
    ],
)
def test_a_refusal_gets_its_own_advice_and_no_second_try(model, client_of, provider, refusal, advice, stops_a_job):
    model.script = [refusal]
    with pytest.raises(ModelError, match=advice) as failure:
        send(client_of(provider))
    assert is_general(failure.value) == stops_a_job and len(model.requests) == 1


@pytest.mark.parametrize("step", [Silent(), says("Half", ending="hang")])
@pytest.mark.parametrize("is_small", [False, True])
def test_cancel_interrupts_the_call_and_hangs_up(model, client_of, step, is_small):
    model.script, client, calls = [step], client_of(check_model="small"), []
    threading.Thread(target=lambda: model.is_silent.wait(30) and client.cancel()).start()
    with pytest.raises(KeyboardInterrupt):
        send(client.small() if is_small else client, calls=calls)
    assert model.was_hung_up_on.wait(30) and [call.status for call in calls] == ["interrupted"]
    assert not client.cancel() and send(client)


def test_cancel_ends_the_wait_for_a_model_to_load(model, client_of):
    model.endpoints, client = {"/props": Silent()}, client_of("llama.cpp")
    threading.Thread(target=lambda: model.is_silent.wait(30) and client.cancel()).start()
    with pytest.raises(KeyboardInterrupt):
        client.abilities()
    assert model.was_hung_up_on.wait(30)


def test_the_small_model_is_haiku_beside_claude_and_shares_the_hook_and_the_cap(model, client_of):
    stopped, seen, calls = [], [], []
    client = ModelClient(Settings(base_url=model.url), "dummy", lambda: next(iter(stopped), None))
    small, client.on_request = client.small(), seen.append
    send(small, calls=calls)
    assert small.name == model.requests[0]["model"] == calls[0].model == "claude-haiku-5-5" and len(seen) == 1
    stopped.append("The cap.")
    with pytest.raises(ModelError, match="The cap"):
        send(small)
    assert (other := client_of(name="qwen3")).small() is other


@pytest.mark.parametrize("status", [403, 404])
def test_a_small_model_that_is_not_served_is_given_up_for_good(model, client_of, status):
    model.script, client = [Fails(status)], client_of(check_model="small")
    small = client.small()
    assert send(small) and send(small) and client.small() is client
    assert [request["model"] for request in model.requests] == ["small", "m", "m"]


def test_a_one_off_call_caches_only_a_system_prompt_that_has_come_before(model, client_of):
    client = client_of()
    for text in ("one", "two"):
        send(client, asking(text, one_off=True))
    first, second = model.requests
    assert "cache_control" not in json.dumps([first, second["messages"]]) and "cache_control" in second["system"][0]


@pytest.mark.parametrize(
    ("provider", "api_key", "expected"),
    [
        ("anthropic", "key", {"authorization": "Bearer key", "anthropic-workspace-id": "w"}),
        ("openrouter", "key", {"authorization": "Bearer key"}),
        ("other", "key", {"x-api-key": "key", "authorization": "Bearer key"}),
        ("ollama", "", {}),
    ],
)
def test_each_service_gets_its_own_credentials_and_no_other(model, client_of, provider, api_key, expected):
    send(client_of(provider, api_key, workspace_id="w"))
    for headers in (*model.headers, *(headers for _, headers in model.asked)):
        names = ("x-api-key", "authorization", "anthropic-workspace-id")
        assert {name: ",".join(headers.get_all(name)) for name in names if name in headers} == expected
