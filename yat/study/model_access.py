"""The one way to a model client, for lessons, commands and flows."""

from yat.errors import YatError
from yat.home.keys import find_key
from yat.home.settings import Settings
from yat.model.client import ModelClient, client_for
from yat.study.desk import Desk


def open_model(desk: Desk, settings: Settings, problems: list[str], key: str = "") -> ModelClient | None:
    """None if no model is set up, or it cannot be used now; the reason then joins `problems`."""
    if settings.provider == "none":
        return None
    try:
        return client_for(settings, key or find_key(settings), problems)
    except YatError as error:
        problems.append(f"{error} For now, yat goes on with no model.")
        return None
