"""Records of the runs of the evals, and of their scores."""

from yat.records.kinds.base import Data


class EvalScored(Data):
    """One tier of one case. Cites the start of its flow's run, or else its `EvalsGraded`."""

    kind = "eval_scored"
    actor = "flow"
    case_id: str
    tier: str
    score: float | None
    status: str
    detail: str = ""
    broken: tuple[str, ...] = ()  # rules
    version: int = 1  # of the case
    repeat: int = 1


class EvalsGraded(Data):
    """A run of the suite. Cites the start of its flow's run, if it has one."""

    kind = "evals_graded"
    actor = "flow"
    model: str | None
    prompt_version: str
    suite: str  # a hash of the cases that were chosen
    judge: str | None = None
    rubric_version: str | None = None
    calibrated: tuple[str, ...] = ()
    counts: dict[str, int]  # cases, by status
    green: bool
    whole: bool | None = None  # false if only some cases were chosen; older records do not say


class CaseDrafted(Data):
    """Cites the learner's message, so that no later harvest drafts it again."""

    kind = "case_drafted"
