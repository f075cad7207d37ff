"""The learner's text and key go to the address that yat shows, whatever other programs have put in the environment."""

import pytest

from tests.support.model_server import Fails, ModelServer
from tests.support.nights import draft_maps, run_jobs
from yat.home.settings import Settings
from yat.model.client import ModelClient

QUESTION = "why do bees do that?"


@pytest.fixture
def other():
    with ModelServer() as server:
        yield server
    assert server.headers == []


def test_with_no_base_url_the_address_is_anthropics(learner, other, monkeypatch):
    monkeypatch.delenv("YAT_BASE_URL")
    monkeypatch.setenv("YAT_PROVIDER", "anthropic")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", other.url)
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Gateway-Token: secret\nanthropic-workspace-id: mine")
    api = ModelClient(Settings(), "dummy").api()
    for sdk in (api.sdk, api.sdk.with_options(max_retries=0)):
        assert sdk.base_url.host == "api.anthropic.com" and "X-Gateway-Token" not in sdk.default_headers
        assert sdk.default_headers["anthropic-workspace-id"] == "mine"
    assert "does not follow ANTHROPIC_BASE_URL" in learner.run("doctor", "--json").out


@pytest.mark.parametrize("batches", ["true", "false"])
def test_no_variable_redirects_a_call_or_adds_to_its_headers(reader, model, other, monkeypatch, batches):
    for name in ("ANTHROPIC_BASE_URL", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, other.url)
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "not-for-yat")
    monkeypatch.setenv("ANTHROPIC_PROFILE", "not-for-yat")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "Authorization: Bearer not-for-yat\nX-Token: not-for-yat")
    reader.write("home/config.toml", f"batches = {batches}")
    model.results_host = other.url
    assert "What makes you say so?" in reader.chat(QUESTION)[1].text
    assert "could not be verified" in run_jobs(reader.home, draft_maps).warnings[0]
    assert all("not-for-yat" not in str(sent) and "dummy-key-for-tests" in str(sent) for sent in model.headers)


def test_a_redirect_is_not_followed(reader, model, other):
    model.script = [Fails(307, location=f"{other.url}/v1/messages")]
    assert "redirects to another address" in reader.chat(QUESTION)[1].of("error")
