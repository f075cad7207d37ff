"""A seeded pupil at `yat chat --json`, and the glossaries that they study."""

import json
import random
import sys
from contextlib import suppress
from types import SimpleNamespace

from yat.cli.app import run
from yat.home.paths import Home

_WORDS = "amber brittle copper dusty eager frosty golden hollow ivory jagged knotted leafy mossy narrow oaken pale"
_THINGS = "frame ladder basket chisel funnel lantern bucket trowel barrel anvil spindle mallet"
_DEEDS = ("lifts", "cools", "guards", "sorts", "weighs", "dries", "seals", "marks")


def glossary(rng, chapters=3):
    """Made-up terms, so that no two glossaries share a point."""

    def name():
        return "".join(rng.choice("bdfglmnprstvz") + rng.choice("aeiou") for _ in range(4))

    def thing():
        return f"{rng.choice(_WORDS.split())} {rng.choice(_THINGS.split())}"

    def definition():
        return f"A *{name()}* is the {thing()} that {rng.choice(_DEEDS)} every {thing()} beside the {thing()}."

    parts = [f"## {name().title()}\n\n" + "\n\n".join(definition() for _ in range(5)) for _ in range(chapters)]
    return "\n\n".join([f"# {name().title()}", *parts]) + "\n"


def take_lesson(seed, turns, before_turn=lambda turn: None):
    """The real command. Each message is printed ahead of its events, as {"sent": ...}.

    `before_turn` may cause a fault, and may return the message.
    """
    sys.argv = ["yat", "chat", "--json", "--env", "bees"]
    sys.stdin = SimpleNamespace(buffer=_messages(random.Random(seed), turns, before_turn), isatty=lambda: False)
    run()


def _messages(rng, turns, before_turn):
    for turn in range(turns):
        chosen = before_turn(turn)
        message = chosen if isinstance(chosen, str) else next_message(rng, Home.locate())
        print(json.dumps({"sent": message}), flush=True)
        yield message.encode()


def next_message(rng, home):
    right, wrong = (
        latest_key(home) or "all",
        f"the keeper hangs {rng.randrange(10**6)} wasps upon the garden gate at night",
    )
    return rng.choices([right, wrong, "/hint", "/skip", "/next"], [10, 5, 1, 1, 1])[0]


def latest_key(home):
    """Of the question that was written last, whatever the clock said. None if it is the pupil's to judge."""
    for path in sorted(home.tracker.rglob("lesson-*.jsonl"), key=lambda path: path.stat().st_mtime_ns, reverse=True):
        for line in reversed(path.read_bytes().splitlines()):
            if b'"answer_referred"' in line:
                return None
            with suppress(ValueError, KeyError):
                return next(iter(json.loads(line)["data"]["question"]["keys"]), None)
    return None
