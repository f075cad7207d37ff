"""The model client of a lesson in Claude Code. It calls nothing, and keeps what Claude Code's model is to be told."""

import json
from collections.abc import Callable, Sequence

from yat.errors import YatError
from yat.home.settings import Settings
from yat.model.abilities import Abilities
from yat.model.client import ModelClient
from yat.model.request import Json, Request
from yat.records.kinds import ModelCalled

MODEL = "claude-code"
NOT_MET = "-"


class JudgementWanted(Exception):
    """Ends the hook's part of a turn. The model takes it up again through `ontology.py mastery judge`."""

    def __init__(self, request: Request) -> None:
        self.instructions = request.system
        self.task: Json = json.loads(_first_text(request.messages[0]))


class PromptCollector(ModelClient):
    def __init__(self, on_note: Callable[[str], None]) -> None:
        super().__init__(Settings(model=MODEL), "unused")
        self._on_note = on_note
        self.quotes: Sequence[str] | None = None  # the model's judgement, once it has given one

    def abilities(self) -> Abilities:
        """yat's tools and pictures cannot be passed through a hook."""
        return Abilities(tools=False, vision=False)

    def warm_up(self) -> None:
        """There is no SDK to load."""

    def stream(
        self, request: Request, on_text: Callable[[str], None], trace: Callable[[ModelCalled], object]
    ) -> list[Json]:
        if request.purpose == "chat":
            self._on_note(_first_text(request.messages[-1]))
            return []
        if request.purpose != "judge":
            raise YatError("That needs yat's own chat with a model.")
        if self.quotes is None:
            raise JudgementWanted(request)
        if request.messages[1:]:  # the engine has found fault with it
            raise YatError(
                "Nothing was recorded. Give each idea its own phrase of the learner's message, "
                f"letter for letter and long enough to say the idea by itself, or {NOT_MET}. Try longer phrases."
            )
        ideas = [{"met": quote != NOT_MET, "quote": quote} for quote in self.quotes]
        return [{"type": "text", "text": json.dumps({"solution": "", "ideas": ideas})}]  # a hook carries only quotes


def _first_text(message: Json) -> str:
    return str(message["content"][0]["text"])
