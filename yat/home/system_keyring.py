"""Keeps an API key for each server in the system's keyring. The library is loaded only when one is wanted."""

import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, TypeVar

from yat.errors import YatError

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

Result = TypeVar("Result")
TIMEOUT_SECONDS = 30.0  # a locked keyring asks for its password, and at night nobody answers
_PROGRAM = "yat"
_RECOMMENDED = 1  # the library's priority for a real keyring. Those below it keep nothing, or keep it in a plain file.


def has_keyring() -> bool:
    try:
        return _with_keyring(lambda keyring: True)
    except YatError:
        return False


def kept_key(server: str) -> str:
    return _with_keyring(lambda keyring: keyring.get_password(_PROGRAM, server)) or ""


def keep_key(server: str, api_key: str) -> None:
    _with_keyring(lambda keyring: keyring.set_password(_PROGRAM, server, api_key))


def forget_key(server: str) -> bool:
    """Returns whether there was one."""
    if not kept_key(server):
        return False
    _with_keyring(lambda keyring: keyring.delete_password(_PROGRAM, server))
    return True


def _with_keyring(use: Callable[["KeyringBackend"], Result]) -> Result:
    import keyring

    outcome: SimpleQueue[Result | YatError] = SimpleQueue()

    def work() -> None:
        try:
            found = keyring.get_keyring()
            is_real = found.priority >= _RECOMMENDED
            outcome.put(use(found) if is_real else YatError("yat can reach no system keyring here."))
        except Exception as error:  # noqa: BLE001 - each system has its own errors, whose text may hold the key
            outcome.put(YatError(f"The system's keyring failed ({type(error).__name__}). Check that it is unlocked."))

    threading.Thread(target=work, daemon=True).start()
    try:
        result = outcome.get(timeout=TIMEOUT_SECONDS)
    except Empty:
        raise YatError(f"The system's keyring gave no answer in {TIMEOUT_SECONDS:g} seconds. Unlock it.") from None
    if isinstance(result, YatError):
        raise result
    return result
