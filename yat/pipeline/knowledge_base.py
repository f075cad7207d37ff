"""The knowledge_base stage: updates the knowledge base of each env that is connected to DeepTutor."""

from yat.connectors.apps.deeptutor import Unavailable
from yat.errors import YatError
from yat.pipeline.consolidate import publish_new_records
from yat.pipeline.run_ledger import Run
from yat.study.deeptutor.knowledge_base import left_out, refresh
from yat.study.learner import Learner
from yat.study.study import Study
from yat.warehouse.connection import Warehouse


def refresh_all(run: Run) -> None:
    """A DeepTutor that is not there is a warning, since lessons go on without it. A failed build fails the run."""
    warehouse, report, has_switched = Warehouse(run.home.warehouse), run.report, False
    learner = Learner(run.home, run.clock, warehouse) if any(run.home.envs.glob("*")) else None
    for env in learner.envs if learner else ():
        assert learner
        before = learner.state.envs[env.name].kb
        if not before or env.spec.status == "archived":
            continue
        try:
            study = Study(learner, env)
            report.summary.append(f"knowledge_base: {env.name}: {refresh(study, unattended=True)}")
        except YatError as error:
            (report.warnings if isinstance(error, Unavailable) else report.problems).append(f"{env.name}: {error}")
        else:
            report.warnings += (f"{env.name}: {notice}" for notice in (*study.notices, *left_out(study)))
            has_switched |= study.progress.kb != before
    if not (report.summary or report.warnings or report.problems):
        report.summary.append("knowledge_base: no subject is connected to DeepTutor")
    if has_switched and warehouse.is_usable():
        publish_new_records(run)
