"""Loads a home's envs and their folded state, and picks the env for today's plan."""

from copy import copy
from datetime import date, timedelta
from typing import Self

from yat.errors import YatError
from yat.home.env.env_file import Env, load_env, load_envs
from yat.home.home_lock import occupy
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.records.journal import growing_files
from yat.rules import clock_errors
from yat.rules.todays_plan import todays_env
from yat.warehouse.connection import Connection, Warehouse
from yat.warehouse.current_state import CurrentState, load_state
from yat.warehouse.lost_records import rescue_records
from yat.warehouse.unpublished_records import Tail, appended, read_tail


class Learner:
    def __init__(self, home: Home, clock: Clock, warehouse: Warehouse, as_of: date | None = None) -> None:
        occupy(home, self)
        self.home, self.clock, self.warehouse, self.as_of = home, clock, warehouse, as_of
        self.envs, self.problems = load_envs(home)
        self.state = self.reload()
        if not self.state.published_at and warehouse.is_from_another_release():
            from yat.sources.rebuild import upgrade_warehouse  # which a lesson otherwise opens without

            upgrade_warehouse(home, clock)
            self.reload()
        # A file that lost its end is one cause of a full replay, and the only one that calls for action.
        if self.state.published_at and not (self.state.tail or as_of) and rescue_records(home):
            self.reload()
        visits = {name: progress.lessons.last_visit for name, progress in self.state.envs.items()}
        self.todays_env = todays_env(self.envs, visits, as_of or clock.today())

    @classmethod
    def load(cls, home: Home, as_of: date | None = None) -> Self:
        return cls(home, Clock.of(load_settings(home)), Warehouse(home.warehouse), as_of)

    def of_env(self, name: str) -> Self:
        """For a thread that works in one env: a copy with a connection of its own, and that env's latest state."""
        own = copy(self)
        own.warehouse, own.envs = Warehouse(self.warehouse.path), [env for env in self.envs if env.name == name]
        own.reload(self.first_news)
        return own

    def reload(self, first_folder: str = "") -> CurrentState:
        today = self.clock.today()
        self.files = growing_files(self.home.tracker, today)  # first, so that what is written meanwhile shows as news
        self.state = load_state(self.home, self.warehouse, [env.name for env in self.envs], self.as_of, first_folder)
        tail, yesterday = self.state.tail, today - timedelta(1)
        folders = [str(yesterday), *(file.partition("/")[0] for file in tail.bookmarks)] if tail else []
        self.first_news = min(folders, default="")  # the days before it have no unpublished records
        for progress in self.state.envs.values():
            clock_errors.look_from(progress.practice, self.as_of or today)
        return self.state

    def read_tail(self, connection: Connection | None) -> Tail:
        """The records that the warehouse lacks, without listing again the years that had none when the state loaded."""
        new = appended(connection, self.home.tracker, first_folder=self.first_news) if connection else None
        return Tail(new, from_scratch=False) if new else read_tail(None, self.home.tracker)

    def choose(self, name: str | None) -> Env | None:
        """The named env, or else today's plan. None is a rest day."""
        if name is not None:
            return load_env(self.home, name)
        if self.problems and not self.todays_env:  # the broken one may be the very one that is due
            raise YatError(" ".join(self.problems))
        if not self.envs:
            raise YatError(f"There is nothing to study in {self.home.root} yet. Begin with `yat start [FILE]`.")
        return self.todays_env
