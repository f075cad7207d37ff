"""Checks a sub-task's evidence: asks the connector that holds the work, and records what that shows."""

from dataclasses import dataclass

from yat.connectors.base import Connector, CouldNotCheck, Findings, Query
from yat.connectors.catalogue import CONNECTORS
from yat.errors import YatError, wants_traceback
from yat.home.env.project_plan import PlannedSubtask, Subtask
from yat.plugins import need_type
from yat.records.kinds import EvidenceChecked, EvidenceVerdict
from yat.rules.project import expected_work, subtasks, work_evidence
from yat.rules.project.work_evidence import WorkItem, WorkMatch
from yat.study.study import Study


@dataclass(frozen=True)
class EvidenceCheck:
    subtask: str
    verdict: EvidenceVerdict
    summary: str
    connector: str = ""
    pieces: tuple[WorkItem, ...] = ()
    sightings: tuple[WorkMatch, ...] = ()
    notes: tuple[str, ...] = ()
    marker: str = ""

    def as_record(self) -> EvidenceChecked:
        return EvidenceChecked(
            subtask=self.subtask,
            connector=self.connector,
            verdict=self.verdict,
            summary=self.summary,
            shown=tuple(seen.expected for seen in self.sightings if seen.is_shown),
            missing=tuple(seen.expected for seen in self.sightings if not seen.is_shown),
            marker=self.marker,
        )


def check_work(study: Study, planned: PlannedSubtask, claim: str = "") -> EvidenceCheck:
    """Checks the sub-task, and records it. A connector that fails gives "could not check", never "not done"."""
    name, task = "", planned.task
    try:
        connector, target = _holder(study, task, claim)
        name = connector.name
        findings = _ask(connector, Query(target, study.env.folder, _counted_up_to(study, name)))
    except YatError as error:
        check = EvidenceCheck(planned.id, "could_not_check", str(error), name)
    else:
        pieces = tuple(WorkItem(item.name, item.text, item.is_empty, item.code) for item in findings.items)
        expected = task.expect or expected_work.expected_by(task.done_when) or expected_work.expected_by(task.title)
        seen = tuple(work_evidence.find_in_work(expected, pieces, f"{task.title} {task.done_when}"))
        verdict = work_evidence.verdict_on(seen, pieces, is_complete=findings.is_complete)
        check = EvidenceCheck(
            planned.id, verdict, findings.summary, name, pieces, seen, findings.notes, findings.marker
        )
    study.record(check.as_record())
    return check


def _holder(study: Study, task: Subtask, claim: str) -> tuple[Connector, str]:
    env_file = study.env.folder / "env.toml"
    set_up = {_connector(name): target for name, target in study.env.spec.project.evidence.items()}
    by_name = {connector.name: (connector, target) for connector, target in set_up.items()}
    holds = {connector.name: connector.holds for connector in set_up}
    wording = f"{task.title} {task.done_when} {claim}"
    name = _connector(task.evidence).name if task.evidence else expected_work.holder_of(wording, holds)
    if name in by_name:
        return by_name[name]
    if set_up and not name:
        raise CouldNotCheck(f"Nothing says where this work is. Set its `evidence` in plan.toml: {', '.join(holds)}.")
    raise CouldNotCheck(f'Say where the work is, under [project.evidence] in {env_file}: {name or "git"} = "…".')


def _connector(name: str) -> Connector:
    if connector := CONNECTORS.find(name):
        return connector
    known = ", ".join(connector.name for connector in CONNECTORS)
    raise CouldNotCheck(" ".join([f"There is no connector named {name!r}. There are: {known}.", *CONNECTORS.problems]))


def _counted_up_to(study: Study, connector: str) -> str:
    """The connector's marker at the last completed sub-task, so that its work does not close the next."""
    checks = [work.checked for work in subtasks.completed(study.progress.project) if work.checked]
    return next((check.marker for check in reversed(checks) if check.connector == connector and check.marker), "")


def _ask(connector: Connector, query: Query) -> Findings:
    try:
        return need_type(connector.look(query), Findings)
    except YatError:
        raise
    except Exception as error:
        if wants_traceback(error):
            raise
        raise CouldNotCheck(f"The {connector.name} connector failed ({type(error).__name__}: {error}).") from None
