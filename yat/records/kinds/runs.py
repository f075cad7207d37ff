"""Records of flow runs, model calls and batches."""

from datetime import date
from typing import Literal

from yat.records.kinds.base import Data, Frozen

Severity = Literal["critical", "warning"]  # the first keeps data from being published


class BatchRequest(Frozen):
    key: str  # its custom_id
    env: str | None
    purpose: str
    prompt_version: str


class ModelAnswered(Data):
    """A batch job's reply, kept so that it is never paid for twice."""

    kind = "model_answered"
    purpose: str
    key: str  # a hash of the input, the prompt version and the model
    text: str


class ModelCalled(Data):
    kind = "model_called"
    purpose: str
    model: str
    prompt_version: str
    status: Literal["ok", "failed", "interrupted"]
    latency_ms: int
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    batch: bool = False


class BatchSubmitted(Data):
    """Written so that a run which crashes can collect the replies later, and never pays for them twice."""

    kind = "batch_submitted"
    actor = "flow"
    batch_id: str
    model: str
    requests: tuple[BatchRequest, ...]


class BatchClosed(Data):
    """Cites the submission."""

    kind = "batch_closed"
    actor = "flow"
    outcome: str


class RetroHeld(Data):
    """The report is worked out from the records of these days, both included."""

    kind = "retro_held"
    actor = "flow"
    first_day: date
    last_day: date


class FlowStarted(Data):
    kind = "flow_started"
    actor = "flow"
    flow: str


class DataCheck(Frozen):
    suite: str
    rule: str
    passed: bool
    severity: Severity = "critical"
    detail: str = ""  # the rows that failed, and what to do


class FlowFinished(Data):
    """Cites the start of its run."""

    kind = "flow_finished"
    actor = "flow"
    flow: str
    status: Literal["completed", "failed"]
    summary: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    checks: tuple[DataCheck, ...] = ()
