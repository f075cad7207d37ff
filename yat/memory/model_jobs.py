"""Runs a flow's job in each env, with the model if there is one."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from yat.errors import YatError
from yat.home.settings import load_settings
from yat.memory.ledger import Run
from yat.study.desk import Desk
from yat.study.model_access import open_model
from yat.study.study import Study
from yat.warehouse.connection import Warehouse

Made = TypeVar("Made")


def in_each_env(run: Run, job: Callable[[Study], Iterable[Made]], *, active_only: bool = True) -> list[Made]:
    """A failure here is only a warning. A job must be safe to run again, and return only what is new."""
    warehouse, warnings = Warehouse(run.home.warehouse), run.report.warnings
    if not warehouse.is_usable():
        return []
    desk, made = Desk(run.home, run.clock, warehouse), list[Made]()
    problems: list[str] = []
    client = open_model(desk, load_settings(run.home), problems)
    for env in (env for env in desk.envs if env.spec.status == "active" or not active_only):
        try:
            study = Study(desk, env, client)
            made += job(study)
            problems += study.notices
        except YatError as error:
            problems.append(str(error))
    warnings += [problem for problem in dict.fromkeys(problems) if problem not in warnings]
    return made
