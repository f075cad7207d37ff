"""`yat usage`, `export`, `import` and `forget`."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}
