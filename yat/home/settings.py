"""Loads the settings, from flags, then the environment, then config.toml. The Clock follows them and YAT_NOW."""

import json
import os
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo
from difflib import get_close_matches
from ipaddress import ip_address
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from pydantic import Field, field_validator

from yat.errors import YatError
from yat.home.budget import LOCAL, Budget
from yat.home.edited_files import AnyCase, Place, Typed, read_text, read_toml, validate, write_text
from yat.home.paths import Home
from yat.home.schedules import Schedules
from yat.home.services import ANTHROPIC, SERVICES, Provider, Service

DAY_ENDS = timedelta(hours=4)  # after midnight
# These say nothing of any server but the one that they were written for.
SERVER_KEYS = ("base_url", "model", "check_model", "judge_model", "workspace_id", "keyring", "key_command", "abilities")
_SLOW_SERVER_SECONDS = 600  # a computer with no GPU takes minutes to read a prompt
_VARIABLES = {"provider": "YAT_PROVIDER", "model": "YAT_MODEL", "base_url": "YAT_BASE_URL", "drafting": "YAT_DRAFTING"}


class Modes(Typed):
    """DeepTutor's capability for each mode of `yat learn`."""

    explain: str = Field(default="chat", pattern=r"^\w+$")
    deep: str = Field(default="deep_research", pattern=r"^\w+$")
    quiz: str = Field(default="deep_question", pattern=r"^\w+$")


class DeepTutorSettings(Typed):
    """The `[deeptutor]` table of config.toml."""

    enabled: bool = True
    command: Place = Field(default="deeptutor", min_length=1)
    home: Place = ""
    modes: Modes = Field(default_factory=Modes)
    timeout_seconds: float = Field(default=180, gt=0)  # of silence, after which a run has hung
    build_timeout_seconds: float = Field(default=3600, gt=0)


class StatedAbilities(Typed):
    """The `[abilities]` table of config.toml, which overrides what the server says of its model."""

    tools: bool | None = None
    vision: bool | None = None
    context_tokens: int | None = Field(default=None, gt=0)


class Settings(Typed):
    provider: Annotated[Provider, AnyCase] = "none"
    model: str = "claude-sonnet-5-6"
    check_model: str | None = None  # for quick checks. None is Haiku beside a Claude model, and otherwise `model`.
    check_replies: bool = True  # for the answer in other words, while a key is open
    base_url: str | None = None
    workspace_id: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_-]+$")  # for a personal Anthropic API key
    keyring: bool = False  # the system's keyring holds this server's API key
    abilities: StatedAbilities = StatedAbilities()
    timeout_seconds: float = Field(default=120, gt=0)
    timezone: ZoneInfo | None = None
    key_command: str | None = None  # prints the API key, for runs that inherit no shell environment
    schedules: Schedules = Schedules()
    batches: bool = False  # the flows send their calls as Message Batches
    budget: Budget = Budget()
    judge_replies: bool = True  # nightly has a sample of the model's replies scored
    # When a model drafts unasked: in `lessons` and at night, only `nightly`, or never. See `drafts_in_lessons`.
    drafting: Annotated[Literal["auto", "lessons", "nightly", "manual"], AnyCase] = "auto"
    judge_model: str | None = None  # None is `model`
    deeptutor: DeepTutorSettings = Field(default_factory=DeepTutorSettings)

    @property
    def service(self) -> Service:
        return SERVICES.get(self.provider, ANTHROPIC)

    @property
    def address(self) -> str:
        if address := self.base_url or self.service.address:
            return address
        raise YatError(f'provider = "{self.provider}" needs base_url in config.toml. `yat model setup` sets both.')

    @property
    def server(self) -> str:
        """The address for messages, without any password in it."""
        parts = urlsplit(self.address)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"

    @property
    def silence_seconds(self) -> float:
        is_default = "timeout_seconds" not in self.model_fields_set
        return _SLOW_SERVER_SECONDS if is_default and self.service.is_free else self.timeout_seconds

    def billed_name(self, model: str) -> str:
        """The model's name in the record of a call, by which the call is priced whatever is set up later."""
        return LOCAL + model if self.service.is_free else model

    @property
    def drafts_in_lessons(self) -> bool:
        """By default, not on the learner's own machine or network, where a turn would queue behind a long draft."""
        is_own = _is_nearby(urlsplit(self.address).hostname or "")
        is_gateway = self.model.startswith("claude-")
        return self.drafting == "lessons" or (self.drafting == "auto" and (is_gateway or not is_own))

    @field_validator("timezone", mode="before")
    @classmethod
    def _zone_named(cls, name: object) -> object:
        if not isinstance(name, str):
            return name
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(name.strip())
        zones = {zone.lower(): zone for zone in available_timezones()}
        if zone := zones.get(wanted := name.strip().lower().replace(" ", "_")):
            return zone
        near = [zone for key, zone in zones.items() if key.endswith(f"/{wanted}")]
        near += [zones[key] for key in get_close_matches(wanted, zones, n=1)]
        fix = f"Did you mean {near[0]!r}?" if near else "Write one as in 'Europe/Lisbon'."
        raise ValueError(f"{name!r} is no time zone. {fix}")

    @field_validator("base_url")
    @classmethod
    def _server_address(cls, url: str | None) -> str | None:
        if not url:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError(f"{url!r} is not an address such as http://127.0.0.1:8080.")
        # Local servers advertise ".../v1", and the SDK adds that part itself.
        return url.rstrip("/").removesuffix("/v1")


def _is_nearby(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".lan", ".internal", ".localhost", ".home.arpa"))


def settings_on_file(home: Home) -> Settings:
    """Those of config.toml alone, without the environment."""
    return validate(Settings, read_toml(home.config) if home.config.exists() else {}, home.config)


def load_settings(home: Home, **flags: str | None) -> Settings:
    table = read_toml(home.config) if home.config.exists() else {}
    on_file = validate(Settings, table, home.config)
    overrides = {}
    for key, variable in _VARIABLES.items():
        if value := flags.get(key) or os.environ.get(variable):
            validate(Settings, {key: value}, f"--{key.replace('_', '-')}" if flags.get(key) else variable)
            overrides[key] = value
    settings = Settings.model_validate(table | overrides)
    if settings.provider != "none" and settings.service != on_file.service and on_file.provider != "none":
        # Or one service's API key would go to the address of another.
        return Settings.model_validate({key: table[key] for key in table.keys() - SERVER_KEYS} | overrides)
    return settings


def save_settings(home: Home, **values: Any) -> None:
    """Sets keys in config.toml and keeps whatever else the learner wrote there.

    None removes a key, and a dict is merged into its table. A command that is removed stays as a comment.
    """
    import tomlkit  # only set-up writes settings

    document = tomlkit.parse(read_text(home.config) if home.config.exists() else "")
    command = document.get("key_command")
    _merge(document, values)
    validate(Settings, document.unwrap(), "That setting")
    kept = f"# key_command = {json.dumps(command)}\n" if command and "key_command" not in document else ""
    home.create()
    write_text(home.config, kept + tomlkit.dumps(document))


def _merge(table: MutableMapping[str, Any], values: Mapping[str, Any]) -> None:
    for key, value in values.items():
        if value is None:
            table.pop(key, None)
        elif isinstance(value, dict) and key in table:
            _merge(table[key], value)
        elif isinstance(value, dict):
            table[key] = {name: given for name, given in value.items() if given is not None}
        else:
            table[key] = value


@dataclass(frozen=True)
class Clock:
    fixed: datetime | None = None
    zone: tzinfo | None = None  # None is the machine's own

    @classmethod
    def of(cls, settings: Settings) -> "Clock":
        text = os.environ.get("YAT_NOW", "").strip()
        if not text:
            return cls(zone=settings.timezone)
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise YatError(f"YAT_NOW is {text!r}, but should be a time such as 2027-03-31T09:00.") from None
        if len(text) <= len("2027-03-31"):  # a date alone means that day, and its midnight is still the day before
            moment += DAY_ENDS
        # An offset other than UTC's says where the learner is.
        zone = settings.timezone or (moment.tzinfo if moment.utcoffset() else None)
        return cls((moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC), zone)

    def now(self) -> datetime:
        return self.fixed or datetime.now(UTC)

    def day(self, moment: datetime) -> date:
        """The learner's day, which runs on past midnight."""
        return (moment.astimezone(self.zone) - DAY_ENDS).date()

    def today(self) -> date:
        return self.day(self.now())
