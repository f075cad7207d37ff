"""Finds the API key, in the environment, by running `key_command` or in the keyring. yat writes it to no file."""

import os
import subprocess
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from yat.errors import YatError
from yat.home.process_group import kill_group
from yat.home.services import ANTHROPIC
from yat.home.settings import Settings
from yat.home.system_keyring import kept_key

TIMEOUT_SECONDS = 30.0  # long enough to unlock a password manager


def find_api_key(settings: Settings) -> str:
    """That of the service in the settings. Empty if there is none. Raises YatError if it could not be fetched."""
    return api_key_and_source(settings)[0]


def api_key_and_source(settings: Settings) -> tuple[str, str]:
    variable = settings.service.key_variable
    if api_key := os.environ.get(variable, "").strip():
        return api_key, variable
    if settings.key_command and not _is_misdirected(settings, api_key := _fetched_once(settings.key_command)):
        return api_key, "key_command"
    if settings.keyring and (api_key := kept_key(keyring_entry(settings))):
        return api_key, "the keyring"
    return "", ""


def keyring_entry(settings: Settings) -> str:
    """It names the server, so that a change of address finds no key to send there."""
    return f"{settings.service.provider} {settings.server}{urlsplit(settings.address).path}"


def check_api_key(settings: Settings, api_key: str) -> None:
    """Raises YatError unless the service in the settings can be called with it."""
    service = settings.service
    if not api_key and service.is_hosted:
        raise YatError(
            f"The provider is {service.provider}, but {service.key_variable} is not set. "
            "Export your API key, run `yat model setup`, or set YAT_PROVIDER=none."
        )
    if not api_key.isascii() or not api_key.isprintable():
        raise YatError(f"{service.key_variable} holds characters that no API key has. Copy it again.")
    if _is_misdirected(settings, api_key):
        raise YatError(f"That is an Anthropic API key, which yat will not send to {settings.server}.")


def _is_misdirected(settings: Settings, api_key: str) -> bool:
    return settings.service != ANTHROPIC and api_key.startswith("sk-ant-")


@cache
def _fetched_once(command: str) -> str:
    """Each stage of a run opens the model, and a password manager may ask every time."""
    return fetch_api_key(command, os.environ)


def fetch_api_key(command: str, environment: Mapping[str, str]) -> str:
    """The first line that the shell command prints.

    Messages end up in the records, so none repeats the command or its output: either may hold the API key.
    """
    user = Path.home()
    with subprocess.Popen(
        command,
        shell=True,
        env=environment,
        cwd=user if user.is_dir() else None,  # as under cron
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            printed = _printed_in_time(process)
        finally:
            if process.returncode is None:
                kill_group(process.pid)
    if printed is None:
        raise _failure(f"gave no answer in {TIMEOUT_SECONDS:g} seconds")
    if process.returncode:
        raise _failure(f"ended with status {process.returncode}" + " (not found)" * (process.returncode == 127))
    api_key = printed.decode("utf-8-sig", errors="replace").strip().partition("\n")[0].strip()
    if not api_key:
        raise _failure("printed nothing")
    if not (api_key.isascii() and api_key.isprintable()) or " " in api_key:
        raise _failure("printed something other than an API key on its first line")
    return api_key


def _printed_in_time(process: subprocess.Popen[bytes]) -> bytes | None:
    try:
        return process.communicate(timeout=TIMEOUT_SECONDS)[0]
    except subprocess.TimeoutExpired:  # it carries the command and the output, so it must not be any error's context
        return None


def _failure(what: str) -> YatError:
    return YatError(f"`key_command` in config.toml {what}. Run it in a shell to see why.")
