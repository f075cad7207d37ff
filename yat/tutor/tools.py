"""The tools that a model may call. They read the sources and the skills, and change nothing."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from yat.errors import YatError
from yat.home.harness import harness_text
from yat.home.skills import load_reference, load_skill
from yat.model.client import Json
from yat.reading.quotes import quote
from yat.warehouse.library import Library

_LOOKUP_HITS = 5


@dataclass(frozen=True)
class ToolResult:
    content: str
    sources: tuple[str, ...] = ()
    success: bool = True


@dataclass(frozen=True)
class Tool:
    name: str
    arguments: type[BaseModel]
    run: Callable[[Library, Any], ToolResult]

    def definition(self) -> Json:
        description = harness_text(f"tool-guidance/{self.name}.md")
        return {"name": self.name, "description": description, "input_schema": self.arguments.model_json_schema()}


class Lookup(BaseModel):
    model_config = ConfigDict(defer_build=True)
    query: str = Field(min_length=1)


class Quote(BaseModel):
    model_config = ConfigDict(defer_build=True)
    location: str
    phrase: str = Field(min_length=1)


class Skill(BaseModel):
    model_config = ConfigDict(defer_build=True)
    name: str
    reference: str = ""


def _lookup(library: Library, arguments: Lookup) -> ToolResult:
    hits = library.lookup(arguments.query, _LOOKUP_HITS)
    return ToolResult(_json([asdict(hit) for hit in hits]), tuple(hit.location for hit in hits))


def _quote(library: Library, arguments: Quote) -> ToolResult:
    _, page = library.locate(arguments.location)
    text = quote(page.text, arguments.phrase)
    result = {"found": text is not None, "text": text or "", "page_label": page.label}
    return ToolResult(_json(result), (arguments.location,) if text else ())


def _skill(_: Library, arguments: Skill) -> ToolResult:
    if arguments.reference:
        return ToolResult(load_reference(arguments.name, arguments.reference))
    return ToolResult(load_skill(arguments.name).body)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


TOOLS = {
    tool.name: tool
    for tool in (Tool("lookup", Lookup, _lookup), Tool("quote", Quote, _quote), Tool("skill", Skill, _skill))
}


def call_tool(library: Library, name: str, arguments: object) -> ToolResult:
    """A bad call is an answer that the model can act on, and no failure of the turn."""
    if name not in TOOLS:
        return ToolResult(_json({"error": "unknown tool", "tools": list(TOOLS)}), success=False)
    try:
        return TOOLS[name].run(library, TOOLS[name].arguments.model_validate(arguments))
    except ValidationError as error:
        problems = {".".join(map(str, item["loc"])): item["msg"] for item in error.errors()}
        return ToolResult(_json({"error": problems}), success=False)
    except YatError as error:
        return ToolResult(_json({"error": str(error)}), success=False)
