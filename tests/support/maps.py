"""Maps written for the tests, and the points of a learner's map."""

from yat.home.env.env_file import load_env
from yat.home.env.point_map import load_map


def facts(count, units=1):
    """Facts f0, f1 and so on, whose answers are 100, 101 and so on. Each unit has a run of them."""
    return "".join(
        f"""[[points]]
id = "f{n}"
title = "Hive {n}"
unit = "Yard {"ABCDEFGH"[n * units // count]}"
kind = "fact"
questions = [{{ ask = "How many frames has hive {n}?", answers = ["{100 + n}"] }}]
"""
        for n in range(count)
    )


SUMS = """
[[points]]
id = "frames"
title = "Frames in a box"
kind = "fact"
questions = [{ ask = "How many frames fit in a box?", answers = ["10"] }]

[[points]]
id = "counting"
title = "Counting frames"
kind = "procedure"
requires = ["frames"]
example = "Two boxes hold 2 times 10, or 20, frames."
questions = [
  { ask = "How many frames fit in 7 boxes?", answers = ["70"], hints = ["One box?", "And two?", "Multiply."] },
  { ask = "How many frames fit in 9 boxes?", answers = ["90"] },
]
"""


PATHS = """
[[points]]
id = "settings"
title = "Settings"
kind = "fact"
questions = [{ ask = "Which folder holds the system's settings?", answers = ["/etc"] }]
"""


def points(learner):
    return {point.id: point for point in load_map(load_env(learner.home, "bees")).points}
