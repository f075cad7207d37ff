from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from yat.home.env.env_file import WEEKDAYS, Env, EnvSpec
from yat.rules.todays_plan import todays_env

MONDAY = date(2027, 3, 1)


def env(name, **spec):
    return Env(name, Path(name), EnvSpec(title=name, **spec))


def test_a_sprint_goes_first_up_to_its_last_day():
    envs = [env("core", tier=1), env("exam", tier=5, sprint_ends=MONDAY)]
    assert todays_env(envs, {}, MONDAY).name == "exam"
    assert todays_env(envs, {}, MONDAY + timedelta(1)).name == "core"


def test_within_a_tier_the_longest_unvisited_goes_first():
    visits = {"a": datetime(2027, 2, 20, tzinfo=UTC), "b": datetime(2027, 2, 10, tzinfo=UTC)}
    assert todays_env([env("a"), env("b"), env("c", tier=3)], visits, MONDAY).name == "b"
    assert todays_env([env("a"), env("b"), env("never")], visits, MONDAY).name == "never"


SPECS = st.fixed_dictionaries(
    {
        "status": st.sampled_from(["active", "paused", "archived"]),
        "cadence": st.lists(st.sampled_from(WEEKDAYS), max_size=4),
        "tier": st.integers(1, 3),
        "sprint_ends": st.none() | st.dates(date(2027, 2, 25), date(2027, 3, 5)),
    }
)


@given(st.lists(SPECS, max_size=5))
def test_the_block_is_active_and_due_whatever_the_order_of_the_envs(specs):
    envs = [env(str(number), **spec) for number, spec in enumerate(specs)]
    due = [one for one in envs if one.spec.status == "active" and "monday" in one.spec.cadence]
    block = todays_env(envs, {}, MONDAY)
    assert block in due if due else block is None
    assert block == todays_env(envs[::-1], {}, MONDAY)
