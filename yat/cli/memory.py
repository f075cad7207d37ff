"""`yat memory` and `yat profile`."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}
