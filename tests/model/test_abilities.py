"""What a model can take. The errors of llama.cpp and Ollama are those that the real servers gave."""

import pytest

from tests.support import model_requests as servers
from tests.support.model_requests import PICTURE, PICTURE_RESULT, TOOL, asking, send
from tests.support.model_server import Streams, refuses, says
from yat.claude_code.model_client import PromptCollector
from yat.evals.cases.models import NoCalls
from yat.model.abilities import Abilities
from yat.model.request import BeyondModel, Rejected, tokens_in


@pytest.mark.parametrize(
    ("provider", "endpoints", "expected"),
    [
        ("llama.cpp", servers.llama_cpp(tools=False), Abilities(False, False, 4096)),
        ("ollama", servers.ollama(32_768, ["vision"]), Abilities(False, True, 32_768)),
        ("lm-studio", servers.lm_studio(), Abilities(False, True, 8192)),
        ("openrouter", servers.openrouter(), Abilities(True, False, 64_000, 4000)),
        ("anthropic", servers.ollama(), Abilities(True, False, 4096)),
        ("other", {"/props": [7], "/api/ps": {"models": 7}, "/api/v1/models": "no"}, Abilities()),
        ("ollama", {}, Abilities(context_tokens=4096)),
    ],
)
def test_a_server_is_asked_once_and_only_when_needed(model, client_of, provider, endpoints, expected):
    model.endpoints, client = endpoints, client_of(provider)
    assert model.asked == [] and client.abilities() == expected
    model.asked.clear()
    assert client.abilities() == expected and send(client) and model.asked == []


def test_the_settings_override_the_server(model, client_of):
    model.endpoints = servers.llama_cpp(tools=False)
    assert client_of("llama.cpp", abilities={"tools": True}).abilities() == Abilities(True, False, 4096)


def test_clients_that_call_nothing_know_their_abilities():
    assert [client.abilities() for client in (NoCalls(), PromptCollector(print))] == [
        Abilities(),
        Abilities(tools=False, vision=False),
    ]


@pytest.mark.parametrize(
    ("sent", "advice"),
    [
        (asking(tools=[TOOL]), "cannot use tools"),
        (asking(PICTURE_RESULT), "cannot see pictures"),
        (asking("bees " * 3000), "OLLAMA_CONTEXT_LENGTH"),
    ],
)
def test_what_a_server_would_silently_drop_is_not_sent(model, client_of, sent, advice):
    model.endpoints = servers.ollama(can=[])
    with pytest.raises(BeyondModel, match=advice):
        send(client_of("ollama"), sent)
    assert model.requests == []


@pytest.mark.parametrize(
    ("refusal", "expected"),
    [
        (refuses(400, "registry.ollama.ai/library/m:latest does not support tools"), Abilities(tools=False)),
        (refuses(404, "No endpoints found that support tool use."), Abilities(tools=False)),
        (refuses(404, "No endpoints found that support image input"), Abilities(vision=False)),
        (refuses(500, "image input is not supported - hint: provide the mmproj"), Abilities(vision=False)),
        (
            refuses(400, "request (5231 tokens) exceeds the available context size (1024 tokens)"),
            Abilities(context_tokens=1024),
        ),
        (refuses(400, "greater than the context length (n_keep: 13055>= n_ctx: 2048)"), Abilities(context_tokens=2048)),
    ],
)
def test_a_refusal_lowers_the_abilities(model, client_of, refusal, expected):
    model.script, client = [refusal], client_of("other")
    with pytest.raises(BeyondModel):
        send(client, asking("bees " * 2000, PICTURE_RESULT, tools=[TOOL]))
    assert client.abilities() == expected and len(model.requests) == 1


def test_a_request_that_was_too_long_no_longer_fits_though_its_estimate_did(model, client_of):
    model.endpoints, model.script = (
        servers.llama_cpp(),
        [refuses(400, "exceeds the available context size (4096 tokens)")],
    )
    client, request = client_of("llama.cpp"), asking("7" * 7000)
    with pytest.raises(BeyondModel, match="-c 16384"):
        send(client, request)
    assert client.abilities().context_tokens < tokens_in(request)


def test_a_short_request_is_not_blamed_for_the_context(model, client_of):
    model.script, client = [refuses(400, "Out of memory. Load it with a lower context length.")], client_of("other")
    with pytest.raises(Rejected, match="Out of memory"):
        send(client)
    assert client.abilities() == Abilities()


def test_the_room_for_the_reply_fits_the_context(model, client_of):
    model.script = [refuses(400, "This model's maximum context length is 4096 tokens."), says("Fits.")]
    request = asking(PICTURE_RESULT)
    assert send(client_of("other"), request) == [{"type": "text", "text": "Fits."}]
    assert 3000 < model.requests[-1]["max_tokens"] <= 4096 - tokens_in(request)
    assert model.requests[-1]["messages"][0]["content"][1]["source"] == PICTURE["source"]


@pytest.mark.parametrize(("read", "is_cut"), [(4096, True), (900, True), (2500, False)])
def test_ollamas_counts_show_a_cut(model, client_of, read, is_cut):
    model.endpoints, model.script = servers.ollama(), [says("So.", read_tokens=read)]
    messages, client = ["bees " * 700] * 3, client_of("ollama")
    assert send(client, asking(*messages))  # it was shown, and so it stands
    assert (client.abilities().context_tokens < 4096) == is_cut
    if is_cut:
        model.endpoints, model.script = servers.ollama(), [says("So", read_tokens=read, stop_reason="max_tokens")]
        with pytest.raises(BeyondModel):
            send(client_of("ollama"), asking(*messages, one_off=True))


def test_a_local_server_gets_no_tools_that_it_may_not_use(model, client_of):
    model.endpoints = servers.llama_cpp()
    send(client_of("anthropic"), asking(tools=[TOOL], tools_allowed=False))
    assert not {"tools", "tool_choice"} & model.requests[0].keys()


def test_thinking_needs_no_signature(model, client_of):
    model.script = [Streams([{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "So?"}])]
    assert send(client_of("ollama"))[0] == {"type": "thinking", "thinking": "hm", "signature": ""}
