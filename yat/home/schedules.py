"""The `[schedules]` table of config.toml."""

from yat.home.typed_files import Typed


class Schedules(Typed):
    nightly: str = "0 3 * * *"
    retro: str = "0 4 * * 1"
    evals: str = "0 5 * * 1"
