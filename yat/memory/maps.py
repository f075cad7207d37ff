"""Drafts the coming chapters of each active env, so that no lesson waits for it."""

import os

from yat.errors import YatError
from yat.home.settings import KEY_VARIABLE, load_settings
from yat.memory.ledger import Run, counted
from yat.model.client import client_for
from yat.study.desk import Desk
from yat.study.drafting import draft_ahead
from yat.study.study import Study
from yat.warehouse.connection import Warehouse


def draft_maps(run: Run) -> None:
    """A failure here is only a warning: a lesson drafts what it needs from the outline."""
    warehouse, warnings = Warehouse(run.home.warehouse), run.report.warnings
    if not warehouse.is_usable():
        return
    desk, drafted = Desk(run.home, run.clock, warehouse), 0
    client = client_for(load_settings(run.home), os.environ.get(KEY_VARIABLE, ""), warnings)
    for env in (env for env in desk.envs if env.spec.status == "active"):
        try:
            study = Study(desk, env, client)
            drafted += len(draft_ahead(study))
            warnings += study.notices
        except YatError as error:
            warnings.append(str(error))
    if drafted:
        run.report.summary.append(f"map: {counted(drafted, 'chapter')} drafted")
