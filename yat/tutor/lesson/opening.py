"""Opens a lesson and runs its first turn, for the terminal, the web app and the API."""

from collections.abc import Callable

from yat.home.paths import Home
from yat.home.settings import Clock, Settings
from yat.model.client import ModelClient
from yat.study.drafting.edited_notes import has_edited_notes, take_in_edits
from yat.study.learner import Learner
from yat.study.model_calls.client import open_model
from yat.tutor.lesson.drafting import DraftingBehind
from yat.tutor.turn.events import Sink
from yat.tutor.turn.orchestrator import Orchestrator
from yat.warehouse.checksum import despite_damage
from yat.warehouse.connection import Warehouse

OnModel = Callable[[ModelClient | None], object]


def open_lesson(
    home: Home,
    settings: Settings,
    api_key: str,
    env: str | None,
    sink: Sink | None,
    command: str = "",
    on_model: OnModel = lambda client: None,
) -> Orchestrator:
    """A `command` takes the place of the first question. `on_model` gets the client before the opener runs."""

    def attempt(*, is_first: bool = True) -> Orchestrator:
        warehouse = Warehouse(home.warehouse)
        with warehouse.read() as connection:  # held for the opener alone, which asks a dozen small questions of it
            learner = Learner(home, Clock.of(settings), warehouse)
            chosen = learner.choose(env)
            was_upgraded = is_first and not connection and Warehouse(home.warehouse).is_usable()
            edited = chosen if is_first and chosen and has_edited_notes(learner, chosen) else None
            if not (was_upgraded or edited):
                tutor = _tutor(learner, settings, api_key, env, sink, on_model)
                tutor.open(command)
                return tutor
        if edited:
            take_in_edits(learner, edited)
        return attempt(is_first=False)

    return despite_damage(attempt)


def prepare_lesson(
    home: Home, settings: Settings, api_key: str, env: str, sink: Sink, on_model: OnModel
) -> Orchestrator:
    """With no opener, for `take_up`."""
    learner = despite_damage(lambda: Learner(home, Clock.of(settings), Warehouse(home.warehouse)))
    return _tutor(learner, settings, api_key, env, sink, on_model)


def _tutor(
    learner: Learner, settings: Settings, api_key: str, env: str | None, sink: Sink | None, on_model: OnModel
) -> Orchestrator:
    chosen = learner.choose(env)
    client = open_model(learner, settings, learner.problems, api_key)
    on_model(client)
    tutor = Orchestrator(learner, chosen, client, sink)
    tutor.drafting = DraftingBehind(settings, api_key) if client and settings.drafts_in_lessons else None
    return tutor
