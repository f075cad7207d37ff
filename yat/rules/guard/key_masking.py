"""Puts a gap where a key stands, in a question or in whatever is published while the key is sealed."""

import json
import re
from collections.abc import Sequence
from typing import Any

from yat.text.tokens import whole_words

GAP = "_____"


def mask(text: str, keys: Sequence[str]) -> str:
    """The text with a gap wherever a key stands, in the singular or the plural."""
    for key in sorted(keys, key=len, reverse=True):
        stem = re.sub(r"(?<=...)(?:ies|y|(?<=[sxh])es|(?<!s)s)$", "", key)
        spelled = r"[\s-]*".join(map(re.escape, re.split(r"[\s-]+", stem)))
        for match in reversed(list(whole_words(f"{spelled}(?:ies|y|e?s)?", text))):
            text = text[: match.start()] + GAP + text[match.end() :]
    return text


def masked(value: Any, keys: Sequence[str], known: str = "") -> Any:
    """JSON data with a gap for each key in its texts. A key that is in `known` is no secret."""
    secret = [key for key in keys if key.strip() and _without(known, [key]) == known]
    return _masked(value, secret) if secret else value


def _masked(value: Any, keys: list[str]) -> Any:
    if isinstance(value, dict):
        return {name: _masked(item, keys) for name, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, keys) for item in value]
    return _without(value, keys) if isinstance(value, str) else value


def _without(text: str, keys: list[str]) -> str:
    """A tool's result holds a key as JSON writes it."""
    for key in keys:
        escaped = json.dumps(key, ensure_ascii=False)[1:-1]
        if escaped != key:
            text = re.sub(re.escape(escaped), GAP, text)
    return mask(text, keys)
