"""The site, learner and env that a page is drawn from. It is made anew for each drawing."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from yat.home.env.env_file import Env
from yat.rules.mastery.mastery_map import PointStatus
from yat.study.learner import Learner
from yat.study.study import Study
from yat.web.site import Site

Row = dict[str, Any]


@dataclass
class PageContext:
    site: Site
    learner: Learner
    env: Env | None  # None in a home that has none

    @property
    def today(self) -> date:
        return self.learner.clock.today()

    @cached_property
    def study(self) -> Study:
        assert self.env
        return Study(self.learner, self.env)

    @cached_property
    def coming(self) -> dict[str, PointStatus]:
        """By id, the points that today's lesson is yet to ask."""
        return {status.point.id: status for status in self.study.coming()} if self.env else {}

    def rows(self, query: str, **parameters: object) -> list[Row]:
        """No rows without a warehouse. `$env` is the chosen env."""
        if "$env" in query:
            parameters["env"] = self.env.name if self.env else None
        with self.learner.warehouse.read() as connection:
            if not connection:
                return []
            names = [column[0] for column in connection.execute(query, parameters).description]
            return [dict(zip(names, row, strict=True)) for row in connection.fetchall()]
