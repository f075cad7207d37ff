"""Opens a lesson and runs its first turn, for the terminal, the web app and the API."""

from collections.abc import Callable

from yat.home.paths import Home
from yat.home.settings import Clock, Settings
from yat.model.client import ModelClient
from yat.study.learner import Learner
from yat.study.model_calls.client import open_model
from yat.tutor.lesson.drafting import DraftingBehind
from yat.tutor.turn.events import Sink
from yat.tutor.turn.orchestrator import Orchestrator
from yat.warehouse.checksum import despite_damage
from yat.warehouse.connection import Warehouse


def open_lesson(
    home: Home,
    settings: Settings,
    api_key: str,
    env: str | None,
    sink: Sink | None,
    command: str = "",
    on_model: Callable[[ModelClient | None], object] = lambda client: None,
) -> Orchestrator:
    """A `command` takes the place of the first question. `on_model` gets the client before the opener runs."""

    def attempt() -> Orchestrator:
        warehouse = Warehouse(home.warehouse)
        with warehouse.read():  # held for the opener alone, which asks a dozen small questions of it
            learner = Learner(home, Clock.of(settings), warehouse)
            chosen = learner.choose(env)
            client = open_model(learner, settings, learner.problems, api_key)
            on_model(client)
            tutor = Orchestrator(learner, chosen, client, sink)
            tutor.drafting = DraftingBehind(settings, api_key) if client and settings.drafts_in_lessons else None
            tutor.open(command)
        return tutor

    return despite_damage(attempt)
