"""Opens the model client for a lesson, a command or a flow, under the monthly cap."""

from functools import partial

from yat.errors import YatError
from yat.home.api_key import find_api_key
from yat.home.settings import Settings
from yat.model.client import ModelClient
from yat.study.learner import Learner
from yat.study.model_calls.usage import SpendingMeter


def open_model(
    learner: Learner, settings: Settings, problems: list[str], api_key: str = "", *, even_if_stopped: bool = False
) -> ModelClient | None:
    """The client, or None if no model is set up or it cannot be used now. The reason then joins `problems`.

    A client that the cap has stopped makes no call, but can still collect a batch that is paid for.
    """
    if settings.provider == "none":
        return None
    meter = SpendingMeter(learner.home, learner.warehouse, learner.clock, settings.budget)
    try:
        api_key = (api_key or find_api_key(settings)).strip()
        client = ModelClient(settings, api_key, partial(meter.stop_reason, settings.model))
        reason = None if even_if_stopped else client.stop_reason()
    except YatError as error:
        reason = str(error)
    if reason:
        problems.append(f"{reason} For now, yat goes on with no model.")
        return None
    return client
