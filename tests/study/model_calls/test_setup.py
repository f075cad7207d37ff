"""Setting up a model, and keeping its API key."""

import threading

import keyring
import pytest

from tests.support import model_requests as servers
from tests.support.model_server import Fails, says
from yat.errors import YatError
from yat.home import system_keyring
from yat.home.api_key import find_api_key
from yat.home.services import ANTHROPIC, OLLAMA, OPENROUTER
from yat.home.settings import load_settings
from yat.ops.schedulers.environment import unattended_warnings
from yat.study.model_calls import setup

REAL_KEY = "sk-ant-" + "a" * 30


@pytest.fixture(autouse=True)
def no_overrides(model, monkeypatch):
    monkeypatch.delenv("YAT_PROVIDER")
    monkeypatch.delenv("YAT_BASE_URL")


@pytest.fixture
def kept(monkeypatch):
    """A keyring in memory."""
    passwords = {}

    class Memory:
        priority = 5

        def get_password(self, program, name):
            return passwords.get(name)

        def set_password(self, program, name, password):
            passwords[name] = password

        def delete_password(self, program, name):
            del passwords[name]

    monkeypatch.setattr(keyring, "get_keyring", Memory)
    return passwords


def set_up(home, service, address, api_key=""):
    choice = setup.propose(home, service, address)
    choice = choice.with_key(api_key) if api_key else choice
    choice = choice.with_model(choice.models()[0])
    trial = setup.try_call(home, choice)
    setup.save(home, choice)
    return choice, trial


def test_a_local_server_gets_no_anthropic_key_and_costs_nothing(reader, model, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", REAL_KEY)
    before = 'provider = "anthropic"\nkey_command = "echo other-secret"\njudge_model = "claude-opus-5-6"\n'
    reader.write("home/config.toml", before + "[budget]\nmonthly_cap = 0  # mine\n")
    model.endpoints = servers.ollama(32_768)
    _, trial = set_up(reader.home, OLLAMA, model.url.removeprefix("http://") + "/v1")
    assert trial.warnings == [] and "What makes you say so?" in reader.chat("why is that?")[1].text
    assert not any(sent["x-api-key"] or sent["authorization"] for sent in (*model.headers, *dict(model.asked).values()))
    saved = reader.home.config.read_text()
    assert '# key_command = "echo other-secret"' in saved and "# mine" in saved and "judge_model" not in saved
    setup.go_without(reader.home)
    usage = reader.ok("usage", "--json").json
    assert usage["calls"] >= 2 and (usage["cost"], usage["unpriced"]) == (0, [])
    assert load_settings(reader.home).base_url is None


def test_an_anthropic_key_goes_to_no_other_service_however_it_is_given(learner, model, monkeypatch):
    with pytest.raises(YatError, match="will not send"):
        setup.propose(learner.home, OPENROUTER, model.url).with_key(REAL_KEY)
    learner.write("home/config.toml", f'provider = "ollama"\nbase_url = "{model.url}"\nkey_command = "echo {REAL_KEY}"')
    assert find_api_key(load_settings(learner.home)) == ""
    monkeypatch.setenv("YAT_PROVIDER", "anthropic")
    assert load_settings(learner.home).address == ANTHROPIC.address


def test_openrouters_price_is_saved_so_that_the_cap_holds(learner, model, monkeypatch):
    monkeypatch.setenv("YAT_BASE_URL", model.url)
    learner.write("home/config.toml", "[budget]\nmonthly_cap = 5\n")
    model.endpoints = servers.openrouter("maker/m-1.5")
    set_up(learner.home, OPENROUTER, model.url, "sk-or-1")
    settings = load_settings(learner.home)
    assert (settings.budget.price_of("maker/m-1.5").output, settings.budget.monthly_cap) == (1.2, 5)
    assert "sk-or-1" not in learner.home.config.read_text()


def test_a_kept_key_is_found_for_its_own_server_alone_and_can_be_removed(learner, model, kept, monkeypatch):
    monkeypatch.setenv("YAT_BASE_URL", model.url)
    model.endpoints, home = servers.openrouter(), learner.home
    setup.keep_key(home, set_up(home, OPENROUTER, model.url, "sk-or-1")[0])
    assert learner.ok("model", "test", "--json").json["key_source"] == "the keyring"
    assert model.headers[-1]["authorization"] == "Bearer sk-or-1"
    assert find_api_key(load_settings(home, base_url=f"{model.url}/elsewhere")) == ""
    assert learner.ok("model", "forget-key", "--json").json["removed"] and kept == {}
    assert "OPENROUTER_API_KEY is not set" in learner.run("model", "test", "--json").json["error"]


def test_a_scheduled_run_is_warned_only_of_a_key_that_it_would_lack(learner, kept):
    def warnings(config, scheduler="systemd"):
        learner.write("home/config.toml", config)
        return " ".join(unattended_warnings(learner.home, load_settings(learner.home), scheduler))

    with_keyring = 'provider = "anthropic"\nkeyring = true'
    assert warnings('provider = "ollama"') == "" and "the keyring has none" in warnings(with_keyring)
    kept["anthropic https://api.anthropic.com"] = "kept"
    assert warnings(with_keyring) == "" and "cron cannot reach" in warnings(with_keyring, "cron")


def test_no_keyring_or_a_locked_one_gives_a_plain_message(monkeypatch):
    assert not system_keyring.has_keyring()
    with pytest.raises(YatError, match="no system keyring"):
        system_keyring.keep_key("server", "key")
    unlocked = threading.Event()
    monkeypatch.setattr(keyring, "get_keyring", unlocked.wait)
    monkeypatch.setattr(system_keyring, "TIMEOUT_SECONDS", 0.01)
    with pytest.raises(YatError, match="Unlock it"):
        system_keyring.kept_key("server")
    unlocked.set()


def test_the_test_command_reports_a_failure_and_a_small_context(learner, model):
    assert learner.ok("model", "show", "--json").json["provider"] == "none"
    learner.write("home/config.toml", f'provider = "ollama"\nbase_url = "{model.url}"\nmodel = "m"')
    model.endpoints, model.script = servers.ollama(), [Fails(404), says("Let me th", stop_reason="max_tokens")]
    assert "does not serve 'm'" in learner.run("model", "test", "--json").json["error"]
    report = learner.ok("model", "test", "--json").json
    assert report["abilities"]["context_tokens"] == 4096 and "OLLAMA_CONTEXT_LENGTH" in report["warnings"][0]
    found = learner.run("doctor", "--json").out
    assert "OLLAMA_CONTEXT_LENGTH" in found and "no API key. " not in found and len(model.requests) == 2
