"""Records of the learner's own work: the sub-tasks of a project, and the steps of a problem."""

from typing import Literal

from yat.records.kinds.base import Data, Frozen

SubtaskStatus = Literal["open", "current", "skipped", "completed"]
HelpLevel = Literal["nudge", "explain", "walk-through"]
EvidenceVerdict = Literal["shown", "partly", "not_shown", "unclear", "could_not_check"]


class Intervened(Data):
    """Cites the learner's call for help."""

    kind = "intervened"
    subtask: str
    title: str
    level: HelpLevel


class EvidenceChecked(Data):
    kind = "evidence_checked"
    subtask: str
    connector: str
    verdict: EvidenceVerdict
    summary: str
    shown: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    marker: str = ""  # the work as it stood, such as a commit


class CompletionOffered(Data):
    """The engine asks whether a sub-task is done. Only a reply that cites this can confirm it."""

    kind = "completion_offered"
    subtask: str


class SubtaskMarked(Data):
    """`completed` counts only if this cites the learner's yes to an offer."""

    kind = "subtask_marked"
    actor = "learner"
    subtask: str
    title: str
    status: SubtaskStatus


class SolveStep(Frozen):
    task: str
    result: str = ""  # sealed until the learner has left the step


class SolvePlanned(Data):
    """A plan for a problem. One that cites the first plan replaces the steps that are left."""

    kind = "solve_planned"
    problem: str
    steps: tuple[SolveStep, ...]


class SolveMoved(Data):
    """Cites the first plan."""

    kind = "solve_moved"
    actor = "learner"
    how: Literal["tried", "done", "skipped", "stopped"]
