"""Asks a server, by its own endpoints, which models it has and what one of them can take. Nothing here is charged."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import httpx2

from yat.home.budget import Price
from yat.home.services import ANTHROPIC, LLAMA_CPP, LM_STUDIO, OLLAMA, OPENROUTER, Service
from yat.home.settings import Settings
from yat.model.abilities import Abilities
from yat.model.connection import credentials, http_options
from yat.model.refusals import Refusal, unreachable
from yat.model.request import Json, ModelError

_TIMEOUT_SECONDS = 10
_OLLAMA_CONTEXT = 4096  # the least of its defaults
_MISSHAPEN = (AttributeError, LookupError, TypeError, ValueError)  # from reading JSON of another shape


class ListedModel(NamedTuple):
    name: str
    price: Price | None = None


class Discovery:
    def __init__(self, settings: Settings, api_key: str) -> None:
        self._settings, self._api_key = settings, api_key

    def models(self) -> list[ListedModel]:
        """Those that can chat. Empty if the server keeps no list. Raises ModelError if it is down or bars the way."""
        path = "/v1/models" + "?limit=1000" * (self._settings.service == ANTHROPIC)
        response = self._send(path)
        if response.status_code not in (200, 404, 405, 501):
            settings = self._settings
            raise Refusal(response.status_code, _json_of(response), settings, self._api_key, settings.model).error()
        try:
            listed = [ListedModel(entry["id"], _price_in(entry)) for entry in _json_of(response)["data"] or ()]
            return [model for model in listed if "embed" not in model.name.lower()]  # the list does not give a kind
        except _MISSHAPEN:
            return []

    def describe(self, model: str, *, may_load: bool = True) -> tuple[Service, Abilities]:
        """The service that the server really is, and the model's abilities. What it does not say is taken as able."""
        named = self._settings.service
        readers: dict[Service, Callable[[], Abilities]] = {
            LLAMA_CPP: lambda: self._llama_cpp(model),
            OLLAMA: lambda: self._ollama(model, may_load),
            LM_STUDIO: lambda: self._lm_studio(model),
            OPENROUTER: lambda: self._openrouter(model),
        }
        # `base_url` under another provider may be any server that one can run.
        for service in [named] if named in readers else [LLAMA_CPP, OLLAMA, LM_STUDIO]:
            try:
                return service, readers[service]()
            except _MISSHAPEN:
                continue
            except ModelError:  # it is down, which the call itself will tell
                break
        return named, Abilities(context_tokens=_OLLAMA_CONTEXT if named == OLLAMA else None)

    def _llama_cpp(self, model: str) -> Abilities:
        properties = self._read(f"/props?{httpx2.QueryParams(model=model)}")  # a server of several needs the name
        return Abilities(
            tools=bool(properties.get("chat_template_caps", {}).get("supports_tools", True)),
            vision=bool(properties.get("modalities", {}).get("vision", True)),
            context_tokens=int(properties["default_generation_settings"]["n_ctx"]) or None,
        )

    def _ollama(self, model: str, may_load: bool) -> Abilities:
        context = self._ollama_context(model)
        shown = self._read("/api/show", {"model": model})
        can, facts = shown["capabilities"], shown.get("model_info") or {}
        longest = next((int(size) for name, size in facts.items() if name.endswith(".context_length")), None)
        if shown.get("remote_host"):  # a cloud model, which is never loaded here
            context = longest
        elif not context:
            # Only a loaded model shows the server's own setting, and the first call would load it anyway.
            if may_load:
                with suppress(ModelError):
                    self._send("/api/generate", {"model": model}, self._settings.silence_seconds)
                    context = self._ollama_context(model)
            own = re.search(r"^num_ctx\s+(\d+)", shown.get("parameters", ""), re.MULTILINE)
            context = context or (int(own[1]) if own else _OLLAMA_CONTEXT if may_load else None)
        return Abilities("tools" in can, "vision" in can, context)

    def _ollama_context(self, model: str) -> int | None:
        names = (model.lower(), f"{model.lower()}:latest")
        loaded = (entry for entry in self._read("/api/ps")["models"] if entry["name"].lower() in names)
        return next((int(entry.get("context_length", 0)) for entry in loaded), None)

    def _lm_studio(self, model: str) -> Abilities:
        for entry in self._read("/api/v1/models")["models"]:
            loaded = entry.get("loaded_instances", [])
            named = [instance for instance in loaded if instance["id"] == model]
            if named or entry["key"] == model:
                can = entry.get("capabilities", {})
                # One that is not loaded may get less than its most, and the server then says so.
                context = (named or loaded)[0]["config"]["context_length"] if loaded else entry["max_context_length"]
                return Abilities(bool(can.get("trained_for_tool_use")), bool(can.get("vision")), int(context))
        raise LookupError(model)

    def _openrouter(self, model: str) -> Abilities:
        entries = {entry["id"]: entry for entry in self._read("/v1/models")["data"]}
        entry = entries.get(model) or entries[model.partition(":")[0]]  # a suffix such as :nitro only picks a route
        return Abilities(
            tools="tools" in entry["supported_parameters"],
            vision="image" in entry["architecture"]["input_modalities"],
            context_tokens=int(entry["context_length"]),
            reply_tokens=int((entry.get("top_provider") or {}).get("max_completion_tokens") or 0) or None,
        )

    def _read(self, path: str, body: Json | None = None) -> Any:
        return _json_of(self._send(path, body))

    def _send(self, path: str, body: Json | None = None, timeout: float = _TIMEOUT_SECONDS) -> httpx2.Response:
        settings = self._settings
        headers = credentials(settings, self._api_key) | {"anthropic-version": "2023-06-01"}
        try:
            with httpx2.Client(timeout=timeout, headers=headers, **http_options(settings)) as http:
                return http.request("POST" if body else "GET", settings.address + path, json=body)
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError):
            raise unreachable(settings) from None


def _json_of(response: httpx2.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        return None


def _price_in(entry: Json) -> Price | None:
    """OpenRouter lists dollars for one token, and -1 where the price varies."""
    fields = {
        "input": "prompt",
        "output": "completion",
        "cache_read": "input_cache_read",
        "cache_write": "input_cache_write",
    }
    try:
        listed = entry["pricing"]
        return Price(**{ours: round(float(listed[its]) * 1e6, 6) for ours, its in fields.items() if its in listed})
    except _MISSHAPEN:
        return None
