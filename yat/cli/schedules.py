"""`yat serve`, `schedule` and `doctor`."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}
