"""Gets each active env ready for its next lessons, so that none waits: the coming chapters, and their questions."""

import os
from collections.abc import Callable, Iterable
from typing import TypeVar

from yat.errors import YatError
from yat.home.settings import KEY_VARIABLE, load_settings
from yat.memory.ledger import Run, counted
from yat.model.client import client_for
from yat.records.kinds import RULES
from yat.study.desk import Desk
from yat.study.drafting import draft_ahead
from yat.study.preparing import prepare_bank
from yat.study.study import Study
from yat.warehouse.checks import check
from yat.warehouse.connection import Warehouse
from yat.warehouse.load_records import load_records
from yat.warehouse.publish import publishing

Made = TypeVar("Made")


def draft_maps(run: Run) -> None:
    if drafted := _in_each_env(run, draft_ahead):
        run.report.summary.append(f"map: {counted(len(drafted), 'chapter')} drafted")


def fill_banks(run: Run) -> None:
    prepared = _in_each_env(run, prepare_bank)
    if not prepared:
        run.report.summary.append("question_bank: nothing new to prepare")
        return
    with publishing(run.home, run.clock) as staged:
        load_records(staged, run.home)
        passed = check(staged, "records")
    questions = sum(len(point.questions + point.added) for point in prepared)
    by_model = sum(len(point.added) for point in prepared if point.by != RULES)
    made = counted(questions, "question") + f" ({by_model} by the model)" * bool(by_model)
    run.report.summary.append(f"question_bank: {made} for {counted(len(prepared), 'point')}; {passed} checks passed")


def _in_each_env(run: Run, job: Callable[[Study], Iterable[Made]]) -> list[Made]:
    """A failure here is only a warning: a lesson drafts what it needs from the outline."""
    warehouse, warnings = Warehouse(run.home.warehouse), run.report.warnings
    if not warehouse.is_usable():
        return []
    desk, made = Desk(run.home, run.clock, warehouse), list[Made]()
    client = client_for(load_settings(run.home), os.environ.get(KEY_VARIABLE, ""), warnings)
    for env in (env for env in desk.envs if env.spec.status == "active"):
        try:
            study = Study(desk, env, client)
            made += job(study)
            warnings += study.notices
        except YatError as error:
            warnings.append(str(error))
    return made
