"""Removes API keys and tokens from any text that is about to be stored, since a learner may paste one anywhere."""

import os
import re

STRUCK = "[key]"
_VARIABLES = (
    "ANTHROPIC_API_KEY",
    "OPENROUTER_API_KEY",
    "YAT_API_KEY",
    "GITHUB_TOKEN",
    "GH_TOKEN",
    "FIGMA_TOKEN",
    "GOOGLE_DOCS_TOKEN",
    "YAT_ENROLMENT_TOKEN",
)
# A local server takes any word as its API key, and that word may well be an answer.
_KEY_LIKE = re.compile(r"[\w.+/=~-]{16,}")
_ANTHROPIC_KEY = re.compile(r"sk-ant-[\w-]{20,}")
_in_use: set[str] = set()


def note_api_key(key: str) -> None:
    """Adds an API key that came from no environment variable to those that are removed."""
    _in_use.add(key)


def without_api_keys(text: str) -> str:
    """JSON stays valid, since no API key has a character that it escapes."""
    for key in (*(os.environ.get(name, "").strip() for name in _VARIABLES), *_in_use):
        if _KEY_LIKE.fullmatch(key):
            text = text.replace(key, STRUCK)
    return _ANTHROPIC_KEY.sub(STRUCK, text)
