"""Files that a learner types, and a misspelt key at each depth of them: file, text, right key, wrong key."""

from tests.support.maps import SUMS
from tests.support.projects import PLAN

ENV = 'title = "Bées"\ncadence = ["mon"]\ngoal_date = 2027-06-15\nmode = "project"\n[project.evidence]\ngit = "shop"\n'
CONFIG = 'timezone = "Europe/Berlin"\n[schedules]\nretro = "off"\n[budget.prices.m]\ninput = 1\noutput = 2\n'
SLIPS = [
    ("config.toml", CONFIG, "timezone", "timezon"),
    ("config.toml", CONFIG, "retro", "retor"),
    ("config.toml", CONFIG, "output", "outptu"),
    ("envs/bees/env.toml", ENV, "cadence", "cadance"),
    ("envs/bees/env.toml", ENV, "evidence", "evidense"),
    ("envs/bees/env.toml", ENV, "git", "gitt"),
    ("envs/bees/map.toml", SUMS, "points", "point"),
    ("envs/bees/map.toml", SUMS, "requires", "require"),
    ("envs/bees/map.toml", SUMS, "hints", "hint"),
    ("envs/bees/plan.toml", PLAN, "weeks.tasks", "weeks.task"),
    ("envs/bees/plan.toml", PLAN, "done_when", "done_wen"),
    ("envs/bees/plan.toml", PLAN + 'evidence = "figma"\n', "figma", "fgma"),
]
