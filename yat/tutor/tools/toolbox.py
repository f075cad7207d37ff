"""Picks the tools that are on offer in a turn, describes them to the model, and runs its calls."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from yat.errors import YatError, wants_traceback
from yat.home.harness.prompts import harness_text
from yat.model.request import Json, text_block
from yat.plugins import need_type
from yat.rules.guard.model_steps import StepFault
from yat.tutor.tools.common import GATEWAY, TOOLS, as_json
from yat.tutor.tools.definitions import definition, manifest_line
from yat.tutor.turn.context import RESULT_CHARS, Tool, ToolResult, TurnContext

_GATEWAY_SCHEMA = {
    "type": "object",
    "properties": {"name": {"type": "string"}, "arguments": {"type": "object"}},
    "required": ["name"],
}


class BadCall(Exception):
    def __init__(self, fault: StepFault, details: Json) -> None:
        self.fault, self.details = fault, details


class Toolbox:
    """A rare tool is called through one that is always there, since a new tool would void the model's thinking."""

    def __init__(self, turn: TurnContext) -> None:
        self._turn = turn
        own = [replace(tool, rare=False) for tool in turn.capability.tools]
        common = [replace(tool, rare=True) if tool.name in turn.capability.seldom else tool for tool in TOOLS]
        every = (*common, *own) if own else (*turn.actions, *common)
        can_use = not turn.dialogue or turn.dialogue.has_tools
        self.tools = {tool.name: tool for tool in every if can_use and tool.when(turn)}

    def definitions(self) -> list[Json]:
        mounted = [definition(tool) for tool in self.tools.values() if not tool.rare]
        if manifests := "\n".join(manifest_line(tool) for tool in self.tools.values() if tool.rare):
            description = harness_text("tool-guidance/tool.md", tools=manifests)
            mounted.append({"name": GATEWAY, "description": description, "input_schema": _GATEWAY_SCHEMA})
        return mounted

    def _named(self, name: object) -> Tool | None:
        return next((tool for tool in self.tools.values() if name in (tool.name, *tool.aliases)), None)

    def moves_on(self, use: Json) -> bool:
        tool = self._named(unwrapped(use)["name"])
        return bool(tool and tool.moves_on)

    def reads(self, use: Json) -> bool:
        tool = self._named(unwrapped(use)["name"])
        return bool(tool and not tool.acts)

    def call(self, use: Json) -> ToolResult:
        """Runs a tool. Events say only which ran and where it looked, since a model often searches for the key."""
        call = unwrapped(use)
        if not (tool := self._named(call["name"])):
            raise BadCall("unknown-tool", {"tools": list(self.tools)})
        if call["input"] is None:
            return ToolResult(as_json(definition(tool)))
        try:
            arguments = tool.arguments.model_validate(call["input"])
        except ValidationError as error:
            problems = {".".join(map(str, item["loc"])): item["msg"] for item in error.errors()[:5]}
            raise BadCall("bad-arguments", {"problems": problems, "tool": definition(tool)}) from None
        self._turn.events.emit("tool_call", tool.name, step="tool")
        result = self._run(tool, arguments)
        self._turn.sources += result.sources
        self._turn.events.emit("tool_result", tool.name, success=result.success, sources=list(result.sources))
        return result

    def _run(self, tool: Tool, arguments: Any) -> ToolResult:
        """A failure is an answer that the model can act on, and no failure of the turn."""
        try:
            return need_type(tool.run(self._turn, arguments), ToolResult)
        except YatError as error:
            return failure(str(error))
        except Exception as error:
            if isinstance(error, BrokenPipeError) or wants_traceback(error):
                raise
            self._turn.events.emit("warning", f"The tool {tool.name} failed ({type(error).__name__}).")
            return failure(f"{type(error).__name__}: {error}")


def unwrapped(use: Json) -> Json:
    """The call that a block stands for. Its input is None if the model asks only how the tool is used."""
    name, given = use["name"], use["input"]
    if name == GATEWAY and isinstance(given, dict):
        return {"name": given.get("name"), "input": given.get("arguments")}
    return {"name": name, "input": given}


def failure(cause: str, **details: object) -> ToolResult:
    return ToolResult(as_json({"error": cause, **details}), success=False)


def result_block(use: Json, result: ToolResult, pictures: Sequence[Json] = ()) -> Json:
    content = result.content if len(result.content) <= RESULT_CHARS else result.content[: RESULT_CHARS - 1] + "…"
    blocks = [text_block(content), *pictures] if pictures else content
    return {"type": "tool_result", "tool_use_id": use["id"], "content": blocks, "is_error": not result.success}
