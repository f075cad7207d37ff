"""Replaces a key with a gap, in a question's text or in anything that is shown while the key is sealed."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from yat.text.formulas.spans import FORMULA
from yat.text.tokens import whole_words

GAP = "_____"


def mask(text: str, keys: Sequence[str]) -> str:
    """The text with a gap wherever a key stands, in the singular or the plural."""
    for key in sorted(keys, key=len, reverse=True):
        stem = re.sub(r"(?<=...)(?:ies|y|(?<=[sxh])es|(?<!s)s)$", "", key)
        spelled = r"[\s-]*".join(map(re.escape, re.split(r"[\s-]+", stem)))
        for match in reversed(list(whole_words(f"{spelled}(?:ies|y|e?s)?", text))):
            if not _is_a_command(text, match.start()):
                text = text[: match.start()] + GAP + text[match.end() :]
    return text


def _is_a_command(text: str, start: int) -> bool:
    """As `\\subset` is in a formula, where it shows as a sign."""
    return text[start - 1 : start] == "\\" and any(f.start() < start < f.end() for f in FORMULA.finditer(text))


def has_key(text: str, keys: Sequence[str]) -> bool:
    return mask(text, keys) != text


def masked(value: Any, keys: Sequence[str], known: str = "") -> Any:
    """JSON data with a gap for each key in its texts. A key that is in `known` is no secret."""
    secret = [key for key in keys if key.strip() and _without(known, [key]) == known]
    return map_texts(value, lambda text: _without(text, secret)) if secret else value


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of JSON data, with `change` applied to each of its texts."""
    if isinstance(value, dict):
        return {name: map_texts(item, change) for name, item in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _without(text: str, keys: list[str]) -> str:
    """Masks each key as it is written, and as JSON escapes it in a tool's result."""
    for key in keys:
        escaped = json.dumps(key, ensure_ascii=False)[1:-1]
        if escaped != key:
            text = re.sub(re.escape(escaped), GAP, text)
    return mask(text, keys)
