"""Picks the env for today's plan."""

from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, timedelta

from yat.home.env.env_file import WEEKDAYS, Env, EnvSpec

_NEVER = datetime.min.replace(tzinfo=UTC)


def is_sprinting(spec: EnvSpec, today: date) -> bool:
    return spec.sprint_ends is not None and today <= spec.sprint_ends


def todays_env(envs: Iterable[Env], last_visits: Mapping[str, datetime | None], today: date) -> Env | None:
    """A running sprint, then the lowest tier, then the longest unvisited. None is a rest day."""
    due = [env for env in envs if env.spec.status == "active" and WEEKDAYS[today.weekday()] in env.spec.cadence]

    def rank(env: Env) -> tuple[bool, int, datetime, str]:
        visit = last_visits.get(env.name) or _NEVER
        is_misdated = visit.date() - today > timedelta(2)  # the env must not wait for that day
        return not is_sprinting(env.spec, today), env.spec.tier, _NEVER if is_misdated else visit, env.name

    return min(due, key=rank, default=None)
