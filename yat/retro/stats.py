"""Counts lessons, answers and mistakes over a span of days, as a retro does, for `yat stats`."""

from dataclasses import dataclass
from datetime import date

from yat.home.env.env_file import env_names, load_env
from yat.home.env.point_map import PointMap
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.records.kinds import Simulated
from yat.records.loss_notices import take_notices
from yat.retro.history import all_records, maps_in
from yat.rules.retro.causes import history_of
from yat.rules.retro.stats import EnvStats, stats_of
from yat.warehouse.lost_records import rescue_records


@dataclass(frozen=True)
class Overview:
    first_day: date
    last_day: date
    simulated: bool
    envs: list[EnvStats]


def current_stats(home: Home, env: str | None, days: int | None, problems: list[str]) -> Overview:
    names = env_names(home) if env is None else [load_env(home, env).name]
    today = Clock.of(load_settings(home)).today()
    rescue_records(home)
    problems += take_notices(home.tracker)
    records, maps = all_records(home), maps_in(home, problems)
    studied = [record.day for record in records if record.lesson and record.env in names]
    first_day = date.fromordinal(max(1, today.toordinal() + 1 - days)) if days else min([today, *studied])
    counted = {record.id for record in records if record.day >= first_day}
    histories = (
        history_of(name, [r for r in records if r.env == name], maps.get(name) or PointMap()) for name in names
    )
    return Overview(
        first_day=first_day,
        last_day=max([today, *studied]),  # a lesson in another time zone may be dated tomorrow
        simulated=any(isinstance(record.data, Simulated) for record in records),
        envs=[stats_of(history, counted) for history in histories],
    )
