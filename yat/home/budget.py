"""The `[budget]` table of config.toml."""

from yat.home.typed_files import Typed


class Budget(Typed):
    monthly_cap: float | None = None
