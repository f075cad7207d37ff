"""`yat stats` and `yat harness`."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}
