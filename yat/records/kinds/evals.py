"""Runs of the evals, and their scores."""


from yat.records.kinds.base import Data


class EvalScored(Data):
    """Cites the start of its run."""

    kind = "eval_scored"
    actor = "flow"
    case_id: str
    tier: str
    score: float | None
    status: str
    detail: str = ""
