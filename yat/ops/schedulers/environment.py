"""Warns of the settings and the API key that a scheduled run would lack, since it inherits nothing from a shell."""

import os

from yat.errors import YatError
from yat.home.api_key import fetch_api_key, keyring_entry
from yat.home.paths import Home
from yat.home.settings import Settings, settings_on_file
from yat.home.system_keyring import kept_key
from yat.ops.schedulers.scheduler import SchedulerName

_BARE_PATH = "/usr/bin:/bin"
_GIVEN_BY_ALL = ("HOME", "LOGNAME", "USER", "SYSTEMROOT")
_GIVEN_BY_WINDOWS = ("APPDATA", "COMSPEC", "LOCALAPPDATA", "PATHEXT", "TEMP", "USERNAME", "USERPROFILE")
_GIVEN_BY_SYSTEMD = ("XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS")  # the way to a desktop's keyring


def unattended_warnings(home: Home, in_shell: Settings, scheduler: SchedulerName) -> list[str]:
    on_file = settings_on_file(home)
    if in_shell.provider == on_file.provider == "none":
        return []
    warnings = [
        f"`{key}` comes from YAT_{key.upper()} in this shell, which a scheduled run does not see. "
        f"Set it in {home.config}."
        for key in ("provider", "base_url", "model")
        if getattr(in_shell, key) != getattr(on_file, key)
    ]
    if fault := _key_fault(in_shell if on_file.provider == "none" else on_file, home, scheduler):
        warnings.append(f"A scheduled run would have no API key, and would go on with no model: {fault}")
    return warnings


def _key_fault(on_file: Settings, home: Home, scheduler: SchedulerName) -> str | None:
    service = on_file.service
    if not on_file.key_command:
        if on_file.keyring:
            return _keyring_fault(on_file, home, scheduler)
        if not service.is_hosted and not os.environ.get(service.key_variable):
            return None
        return (
            f"it does not see {service.key_variable}. Keep the key in your keyring with `yat model setup`, "
            f"or set `key_command` in {home.config} to a command that prints it."
        )
    given = _GIVEN_BY_ALL + _GIVEN_BY_SYSTEMD * (scheduler == "systemd") + _GIVEN_BY_WINDOWS * (scheduler == "schtasks")
    path = {"PATH": _BARE_PATH if os.name == "posix" else os.environ.get("PATH", "")}
    try:
        fetch_api_key(on_file.key_command, {name: os.environ[name] for name in given if name in os.environ} | path)
    except YatError as error:
        return f"{error} It was tried without your shell's variables, so name its program by the full path."
    return None


def _keyring_fault(on_file: Settings, home: Home, scheduler: SchedulerName) -> str | None:
    if scheduler == "cron":
        return f"cron cannot reach your keyring. Use systemd or launchd, or set `key_command` in {home.config}."
    try:
        return None if kept_key(keyring_entry(on_file)) else "the keyring has none. `yat model setup` keeps one there."
    except YatError as error:
        return str(error)
