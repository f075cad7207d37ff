"""Decides when a flow stops sending a request that fails, so that none is paid for night after night."""

from yat.model.request import Incomplete, ModelError, Unusable
from yat.records.kinds import ModelAnswered
from yat.study.study import Study


def gives_up(study: Study, error: ModelError, request: str, *, shared: bool = False) -> bool:
    """Whether to stop sending the request. An empty or broken-off reply is noted, and tried on one more night."""
    if isinstance(error, Unusable):
        return True
    if not isinstance(error, Incomplete):
        return False
    note = first_failure(request)
    if note.key in (study.shared if shared else study.progress).model_calls.replies:
        return True
    study.record(note, shared=shared)
    return False


def first_failure(request: str) -> ModelAnswered:
    return ModelAnswered(purpose="incomplete", key=f"incomplete:{request}", text="")
