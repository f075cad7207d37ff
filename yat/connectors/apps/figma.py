"""The `figma` connector: finds a design file's top-level frames, and the text that is visible in each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from yat.connectors.base import CouldNotCheck, Findings, Item, Query, count_in_words
from yat.connectors.http.api import Api
from yat.connectors.placeholders import is_placeholder
from yat.text.cleaning import one_line
from yat.text.tokens import counted

_ADDRESS = re.compile(r"(?:https?://)?(?:www\.)?figma\.com/(?:file|design|proto)/(?:\w+/branch/)?(\w+).*", re.A | re.I)
_KEY = re.compile(r"([a-zA-Z0-9]+)")
_FRAMES = ("FRAME", "COMPONENT", "COMPONENT_SET", "INSTANCE")
_CONTAINERS = (*_FRAMES, "GROUP", "SECTION", "SLICE")


class Figma(Api):
    name = "Figma"
    url = "https://api.figma.com"
    url_variable = "YAT_FIGMA_URL"
    token_variables = ("FIGMA_TOKEN",)
    token_header = ("X-Figma-Token", "{}")
    refusals: ClassVar = {
        400: "Figma could not send the file, which may be too large. Move the project's frames to their own file.",
        401: "Figma refused the token, which may have expired. Put a new one in FIGMA_TOKEN.",
        403: "Figma refused access. Check that FIGMA_TOKEN has not expired, has the scope file_content:read, "
        "and belongs to an account that can open the file.",
        404: "Figma has no such file. Copy its address into env.toml again.",
    }

    limit_advice = " On a free plan, Figma may allow only six checks a month."


@dataclass(frozen=True)
class Paint:
    type: str
    visible: bool = True


@dataclass(frozen=True)
class Node:
    type: str
    name: str = ""
    visible: bool = True
    opacity: float = 1
    characters: str = ""
    fills: tuple[Paint, ...] = ()
    strokes: tuple[Paint, ...] = ()
    children: "tuple[Node, ...]" = ()

    @property
    def shown(self) -> "list[Node]":
        return [child for child in self.children if child.visible and child.opacity]


@dataclass(frozen=True)
class File:
    document: Node
    version: str = ""


def look(query: Query) -> Findings:
    target = _ADDRESS.fullmatch(query.target.strip()) or _KEY.fullmatch(query.target.strip())
    if not target:
        raise CouldNotCheck("`figma` in env.toml names no design file. Write its address on figma.com, or its key.")
    with Figma() as api:
        file = api.get(File, f"/v1/files/{target[1]}")
    pages = file.document.children
    items = tuple(_item(page, frame) for page in pages for frame in _top_level(page) if frame.type in _FRAMES)
    loose = sum(node.type not in _FRAMES for page in pages for node in _top_level(page))
    notes = (f"Not counted: {counted(loose, 'layer')} outside any frame.",) if loose else ()
    return Findings(f"{count_in_words(items, 'frame')}.", items, notes, marker=file.version)


def _top_level(parent: Node) -> Iterator[Node]:
    for node in parent.shown:
        holds_frames = node.type == "GROUP" and any(child.type in _FRAMES for child in node.children)
        yield from _top_level(node) if node.type == "SECTION" or holds_frames else (node,)


def _item(page: Node, frame: Node) -> Item:
    layers = list(_layers(frame))
    lines = [one_line(line) for layer in layers for line in layer.characters.splitlines() if not is_placeholder(line)]
    has_picture = any(paint.visible and paint.type == "IMAGE" for paint in frame.fills)
    is_empty = not (lines or has_picture or any(map(_is_drawn, layers)))
    return Item(one_line(f"{page.name} / {frame.name}"), "\n".join(lines), is_empty)


def _layers(parent: Node) -> Iterator[Node]:
    for node in parent.shown:
        yield node
        yield from _layers(node)


def _is_drawn(layer: Node) -> bool:
    if layer.type in _CONTAINERS:
        return any(paint.visible for paint in (*layer.fills, *layer.strokes))
    return layer.type != "TEXT"
