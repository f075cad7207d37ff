"""`yat demo`: fill an empty home with a simulated learner's history."""

from typing import Annotated

import typer

from yat.cli.common import HOME, JsonOption, err, print_json, say
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.rules.mastery.outcomes import STATES
from yat.text.shell_words import shell_word
from yat.warehouse.query import run_query

_COUNTED = ("lessons", "records", "mastery_events", "mistakes")


def demo(
    days: Annotated[int, typer.Option(min=1, max=3650, help="How many days of history, ending today.")] = 120,
    seed: Annotated[int, typer.Option(help="The same seed gives the same history.")] = 1,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Fill an empty data folder with a made-up learner's lessons, to look around in. It calls no model."""
    from rich.progress import Progress

    from yat.evals.simulation.demo import fill_home

    clock = Clock.of(load_settings(home))
    with Progress(console=err, transient=True, redirect_stdout=False, disable=not err.is_terminal) as bar:
        task = bar.add_task(f"Simulating {days} days", total=days)
        fill_home(home, clock, days, seed, lambda day: bar.update(task, completed=day))
    counts = {table: run_query(home, f"SELECT count(*) FROM {table}")[1][0][0] for table in _COUNTED}
    states = dict.fromkeys(STATES, 0) | dict(run_query(home, "SELECT state, count(*) FROM points GROUP BY ALL")[1])
    if as_json:
        print_json({"home": home.root, "simulated": True, "days": days, "seed": seed, **counts, "points": states})
    else:
        _tell(home, counts, states)


def _tell(home: Home, counts: dict[str, int], states: dict[str, int]) -> None:
    say("A simulated learner's history: " + ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in counts.items()))
    say("Points: " + ", ".join(f"{number} {state}" for state, number in states.items()))
    say(f"The demo is ready in {home.root}", "green")
    say(f"Look around with `yat --home {shell_word(home.root)} mastery`, or with today, notebook, sql or chat.")
