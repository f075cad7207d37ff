"""Sets up a model, for any front: propose a server, list its models, try one call, and save what worked."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from yat.errors import YatError
from yat.home import system_keyring
from yat.home.api_key import api_key_and_source, check_api_key, keyring_entry
from yat.home.budget import Price
from yat.home.edited_files import validate
from yat.home.harness.prompts import harness_text, prompt_version
from yat.home.home_lock import occupy
from yat.home.paths import Home
from yat.home.services import ANTHROPIC, LM_STUDIO, OLLAMA, Service
from yat.home.settings import SERVER_KEYS, Clock, Settings, load_settings, save_settings, settings_on_file
from yat.model.abilities import Abilities
from yat.model.client import ModelClient
from yat.model.discovery import Discovery, ListedModel
from yat.model.request import ModelError, Request, TooLong, user_message
from yat.records.journal import Journal
from yat.study.model_calls.usage import SpendingMeter
from yat.warehouse.connection import Warehouse

_PURPOSE = "model-trial"
_TRIAL_TOKENS = 16
_ROOMY_CONTEXT = 16_384  # tokens, in which a lesson keeps its history and a chapter can be drafted


@dataclass(frozen=True)
class Trial:
    abilities: Abilities
    warnings: list[str]


@dataclass(frozen=True)
class Choice:
    """A set-up that is not saved yet."""

    settings: Settings
    api_key: str = ""
    key_source: str = ""  # empty for one that was typed in
    listed_price: Price | None = None

    def with_key(self, api_key: str) -> "Choice":
        check_api_key(self.settings, api_key.strip())
        return replace(self, api_key=api_key.strip(), key_source="")

    def with_workspace(self, workspace_id: str) -> "Choice":
        try:
            checked = Settings(workspace_id=workspace_id).workspace_id
        except ValueError:
            raise YatError("A workspace's id is one word, such as wrkspc_01AbC.") from None
        return replace(self, settings=self.settings.model_copy(update={"workspace_id": checked}))

    def with_model(self, model: ListedModel) -> "Choice":
        return replace(self, settings=self.settings.model_copy(update={"model": model.name}), listed_price=model.price)

    def models(self) -> list[ListedModel]:
        """Empty if the server keeps no list. Raises ModelError as a call would."""
        check_api_key(self.settings, self.api_key)
        return Discovery(self.settings, self.api_key).models()


def usual_address(home: Home, service: Service) -> str:
    """The one to offer: YAT_BASE_URL, which would override any other; the one saved for this service; or its own."""
    on_file = settings_on_file(home)
    return os.environ.get("YAT_BASE_URL") or (_is_saved(on_file, service) and on_file.base_url) or service.address


def _is_saved(on_file: Settings, service: Service) -> bool:
    """Under "anthropic", the address of another model than Claude is that of a server of the learner's own."""
    return on_file.service == service and (service != ANTHROPIC or on_file.model.startswith("claude-"))


def propose(home: Home, service: Service, address: str) -> Choice:
    """With the API key that yat already has for that server, if any. What was set for another server is left out."""
    on_file = settings_on_file(home)
    server = {"provider": service.provider, "base_url": address if "://" in address else f"http://{address}"}
    wanted = validate(Settings, server, "The address")
    in_use = (on_file.base_url or service.address, load_settings(home).base_url)
    is_same = on_file.service == service and wanted.address in in_use
    kept = on_file.model_fields_set.difference(() if is_same else SERVER_KEYS, server)
    settings = wanted.model_copy(update={key: getattr(on_file, key) for key in kept})
    try:
        choice = Choice(settings, *api_key_and_source(settings))
        if service.is_hosted and not choice.api_key:  # it may have been kept before another service was set up
            with_keyring = settings.model_copy(update={"keyring": True})
            kept_one = Choice(with_keyring, *api_key_and_source(with_keyring))
            return kept_one if kept_one.api_key else choice
        return choice
    except YatError:  # a broken `key_command` or keyring must not bar the way to a new key
        return Choice(settings.model_copy(update={"key_command": None, "keyring": False}))


def present_choice(home: Home) -> Choice:
    settings = load_settings(home)
    return Choice(settings, *api_key_and_source(settings))


def try_call(home: Home, choice: Choice) -> Trial:
    """Makes one short call, which is recorded and counts against the cap. Raises YatError if it fails."""
    settings, clock = choice.settings, Clock.of(choice.settings)
    budget = settings.budget
    if choice.listed_price:
        budget = budget.model_copy(update={"prices": {settings.model: choice.listed_price} | budget.prices})
    meter = SpendingMeter(home, Warehouse(home.warehouse), clock, budget)
    client = ModelClient(settings, choice.api_key, partial(meter.stop_reason, settings.model))
    home.create()
    occupy(home, client)
    text = harness_text("agents/model-trial.md")
    request = Request(
        _PURPOSE, prompt_version(), text, [user_message(text)], [], max_tokens=_TRIAL_TOKENS, one_off=True
    )
    with suppress(TooLong):  # it has answered, if only with the start of its thinking
        client.stream(request, lambda text: None, Journal(home.tracker, clock, "setup").append)
    return Trial(client.abilities(), _shortfalls(settings.model, client.service(), client.abilities()))


def save(home: Home, choice: Choice) -> list[str]:
    """Returns a warning for each variable that overrides what was saved."""
    settings, on_file = choice.settings, settings_on_file(home)
    stated = settings.model_dump(include=set(SERVER_KEYS), exclude_unset=True, exclude_none=True)
    values = {"provider": settings.provider} | {key: stated.get(key) or None for key in SERVER_KEYS}
    if settings.address == settings.service.address:
        values["base_url"] = None
    elif settings.service.is_hosted:  # its address was not asked for, so it is the file's or the environment's
        values["base_url"] = on_file.base_url if _is_saved(on_file, settings.service) else None
    if choice.listed_price and settings.model not in settings.budget.prices:
        values["budget"] = {"prices": {settings.model: choice.listed_price.model_dump(exclude_none=True)}}
    save_settings(home, **values)
    used = load_settings(home)
    pairs = {
        "YAT_PROVIDER": (used.provider, settings.provider),
        "YAT_MODEL": (used.model, settings.model),
        "YAT_BASE_URL": (used.base_url or settings.address, settings.address),
        settings.service.key_variable: (os.environ.get(settings.service.key_variable, ""), choice.api_key),
    }
    overriding = (name for name, (now, saved) in pairs.items() if os.environ.get(name) and now.strip() != saved)
    return [f"{name} is set in this shell, and overrides what you chose until you unset it." for name in overriding]


def go_without(home: Home) -> None:
    """Another service's address goes too, or a later YAT_PROVIDER=anthropic would send Anthropic's key there."""
    stale = SERVER_KEYS if settings_on_file(home).service != ANTHROPIC else ()
    save_settings(home, provider="none", **dict.fromkeys(stale))


def keep_key(home: Home, choice: Choice) -> None:
    system_keyring.keep_key(keyring_entry(choice.settings), choice.api_key)
    save_settings(home, keyring=True, key_command=None)  # the command would be asked first


def forget_key(home: Home, settings: Settings) -> bool:
    """Removes the API key of that server from the keyring. Returns whether there was one."""
    was_kept = system_keyring.forget_key(keyring_entry(settings))
    if settings.keyring:
        save_settings(home, keyring=None)
    return was_kept


def server_warnings(settings: Settings, api_key: str) -> list[str]:
    """What the server's own lists show to be amiss. It makes no call, and loads no model."""
    discovery = Discovery(settings, api_key)
    try:
        names = [model.name for model in discovery.models()]
    except ModelError as error:
        return [str(error)]
    service, abilities = discovery.describe(settings.model, may_load=False)
    if service in (OLLAMA, LM_STUDIO) and not {settings.model, f"{settings.model}:latest"} & set(names):
        return [f"{service.title} does not list {settings.model}. Choose a model with `yat model setup`."]
    return _shortfalls(settings.model, service, abilities.overridden(settings.abilities))


def _shortfalls(model: str, service: Service, abilities: Abilities) -> list[str]:
    warnings = []
    if not abilities.tools:
        warnings.append(f"{model} cannot use tools, so it can talk with you but not act in a lesson.")
    if (context := abilities.context_tokens) and context < _ROOMY_CONTEXT:
        warnings.append(
            f"{model} has a context of only {context:,} tokens, so it will see less of each lesson, and may not be "
            f"able to write questions. {service.for_more_context}"
        )
    return warnings
