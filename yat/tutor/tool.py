"""What a tool is: a schema, and one bounded action."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import getdoc
from typing import Any

from pydantic import BaseModel, ConfigDict

from yat.home.harness import harness_text, shipped_harness
from yat.model.client import Json
from yat.reading.tokens import sentences, shorten
from yat.tutor.context import TurnContext

RESULT_CHARS = 8000
_MANIFEST_CHARS = 100


class Arguments(BaseModel):
    model_config = ConfigDict(defer_build=True, str_strip_whitespace=True)


@dataclass(frozen=True)
class ToolResult:
    content: str  # for the model alone; cut at RESULT_CHARS
    sources: tuple[str, ...] = ()
    success: bool = True
    ends_turn: bool = False
    pause: "Pause | None" = None


def _pass_on_reply(turn: TurnContext) -> ToolResult:
    return ToolResult(turn.message or "-")


@dataclass(frozen=True)
class Pause:
    """The turn waits for the learner. What `resume` makes of their reply becomes the tool's result."""

    question: str
    resume: Callable[[TurnContext], ToolResult] = _pass_on_reply


@dataclass(frozen=True)
class Tool:
    name: str
    arguments: type[BaseModel]
    run: Callable[[TurnContext, Any], ToolResult]
    description: str = ""  # by default, the docstring of `run`; a built-in's is in the harness
    when: Callable[[TurnContext], bool] = lambda turn: True
    rare: bool = True  # then a request has one line on it, until the model asks for more
    aliases: tuple[str, ...] = ()

    def guidance(self) -> str:
        file = f"tool-guidance/{self.name}.md"
        is_in_harness = not self.description and (shipped_harness() / file).is_file()
        return harness_text(file) if is_in_harness else self.description or getdoc(self.run) or self.name

    def manifest(self) -> str:
        return f"- {self.name}: {shorten(''.join(sentences(self.guidance())[:1]), _MANIFEST_CHARS)}"

    def definition(self) -> Json:
        schema = _untitled(self.arguments.model_json_schema())
        return {"name": self.name, "description": self.guidance(), "input_schema": schema}


def _untitled(schema: Any) -> Any:
    """pydantic repeats each name as a title, which a model would pay for on every call."""
    if isinstance(schema, dict):
        return {key: _untitled(value) for key, value in schema.items() if key != "title" or isinstance(value, dict)}
    return schema
