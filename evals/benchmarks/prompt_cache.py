"""Counts a request's tokens as Anthropic would bill them, by its `cache_control` marks. A token is four characters."""

import base64
import json
from collections.abc import Iterator
from hashlib import sha256
from io import BytesIO
from typing import Any, NamedTuple

from PIL import Image

Json = dict[str, Any]

_CHARS_PER_TOKEN, _PIXELS_PER_TOKEN = 4, 750
_LIFETIME = 300  # seconds since an entry was last used
_LEAST_TOKENS = 1024  # Sonnet's; a shorter prefix is not cached
_LOOK_BACK = 20  # blocks before a mark in which an earlier entry is found
_FREE = ("type", "cache_control", "signature", "id", "tool_use_id", "is_error")


class Billed(NamedTuple):
    plain: int
    read: int
    written: int


class _Prefix(NamedTuple):
    checksum: str
    tokens: int
    is_marked: bool


def tokens_in(block: Json) -> float:
    if block.get("type") == "image":
        width, height = Image.open(BytesIO(base64.b64decode(block["source"]["data"]))).size
        return width * height / _PIXELS_PER_TOKEN
    if isinstance(block.get("content"), list):
        return sum(map(tokens_in, block["content"]))
    values = (value for name, value in block.items() if name not in _FREE)
    texts = (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) for value in values)
    return sum(map(len, texts)) / _CHARS_PER_TOKEN


class PromptCache:
    def __init__(self) -> None:
        self._last_used: dict[str, float] = {}

    def bill(self, request: Json, now: float) -> Billed:
        prefixes = list(_prefixes(request))
        marks = [n for n, prefix in enumerate(prefixes) if prefix.is_marked and prefix.tokens >= _LEAST_TOKENS]
        near = (prefix for mark in marks for prefix in prefixes[max(0, mark + 1 - _LOOK_BACK) : mark + 1])
        found = [prefix for prefix in near if now - self._last_used.get(prefix.checksum, float("-inf")) <= _LIFETIME]
        self._last_used |= {prefix.checksum: now for prefix in (*found, *(prefixes[mark] for mark in marks))}
        read = max((prefix.tokens for prefix in found), default=0)
        cached = prefixes[marks[-1]].tokens if marks else 0
        return Billed(prefixes[-1].tokens - cached, read, cached - read)


def _prefixes(request: Json) -> Iterator[_Prefix]:
    """One for each block, in the API's order. A change of `tool_choice` voids the messages, and no more."""
    blocks = [(None, block) for block in (*request.get("tools", ()), *_blocks(request.get("system", [])))]
    placed = [
        ([message["role"], request.get("tool_choice")], block)
        for message in request["messages"]
        for block in _blocks(message["content"])
    ]
    every: list[tuple[object, Json]] = [*blocks, *placed]
    checksum, tokens = sha256(request["model"].encode()), 0.0
    for number, (place, block) in enumerate(every, start=1):
        checksum.update(json.dumps([place, block | {"cache_control": None}], sort_keys=True).encode())
        tokens += tokens_in(block)
        is_marked = "cache_control" in block or ("cache_control" in request and number == len(every))
        yield _Prefix(checksum.hexdigest(), round(tokens), is_marked)


def _blocks(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content
