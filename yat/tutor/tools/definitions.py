"""Describes a tool to the model: its guidance, and the schema of its arguments."""

from inspect import getdoc
from typing import Any

from pydantic import BaseModel, ConfigDict

from yat.home.harness.prompts import harness_text, shipped_harness
from yat.model.request import Json
from yat.text.tokens import sentences, shorten
from yat.tutor.turn.context import Tool

_MANIFEST_CHARS = 100


class Arguments(BaseModel):
    model_config = ConfigDict(defer_build=True, str_strip_whitespace=True)


def guidance(tool: Tool) -> str:
    file = f"tool-guidance/{tool.name}.md"
    is_in_harness = not tool.description and (shipped_harness() / file).is_file()
    return harness_text(file) if is_in_harness else tool.description or getdoc(tool.run) or tool.name


def manifest_line(tool: Tool) -> str:
    return f"- {tool.name}: {shorten(''.join(sentences(guidance(tool))[:1]), _MANIFEST_CHARS)}"


def definition(tool: Tool) -> Json:
    schema = _untitled(tool.arguments.model_json_schema())
    return {"name": tool.name, "description": guidance(tool), "input_schema": schema}


def _untitled(schema: Any) -> Any:
    """Without pydantic's titles and empty defaults, which a model would pay for on every call."""
    if isinstance(schema, dict):
        return {
            key: _untitled(value)
            for key, value in schema.items()
            if isinstance(value, dict) or not (key == "title" or (key == "default" and value in ("", None, [])))
        }
    return schema
