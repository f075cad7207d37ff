"""Reads the YAML at the top of a note, none of which is text to study."""

import re
from typing import NamedTuple

from yat.text.cleaning import one_line
from yat.text.patterns import regex

# Every line must look like YAML, since a text may as well open with a rule and have another further down.
_FRONT_MATTER = regex(
    r"\A\n*+---[ \t]*\n(?:\n*+(?:#.*\n)?[\w\"'][^:\n]{0,60}:.*\n"
    r"(?:(?:[\w\"'][^:\n]{0,60}:(?!//).*|[ \t].*|-(?: .*)?|(?<!\n\n)#.*|<%.*|[\]}]|)\n)*?|\n*+)"
    r"(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_WANTED = regex(r"^(title|alias(?:es)?):(.*(?:\n(?:[ \t]|- ).*)*)", re.MULTILINE | re.IGNORECASE)
_LONGEST_VALUE = 2000


class FrontMatter(NamedTuple):
    title: str = ""
    aliases: tuple[str, ...] = ()  # other names by which notes link to this one
    is_drawing: bool = False  # of Obsidian's Excalidraw plugin


def split_front_matter(text: str) -> tuple[FrontMatter, str]:
    """What it says, and the text after it."""
    if not (found := _FRONT_MATTER.match(text)):
        return FrontMatter(), text
    values = {key.lower(): _strings(value) for key, value in _WANTED.findall(found[0])}
    title = next((one for one in values.get("title", ()) if not re.search(r"\{\{|<%", one)), "")
    aliases = (*values.get("aliases", ()), *values.get("alias", ()))
    return FrontMatter(title, aliases, "\nexcalidraw-plugin:" in found[0]), text[found.end() :]


def _strings(value: str) -> list[str]:
    """Each value is parsed by itself, so that a slip in another property costs nothing."""
    if not value.strip(" []\n") or len(value) > _LONGEST_VALUE:
        return []
    import yaml  # most notes have neither property

    try:
        parsed = yaml.load(value, yaml.BaseLoader)  # which makes nothing but strings, lists and dicts
    except (yaml.YAMLError, RecursionError):
        return []
    listed = parsed if isinstance(parsed, list) else [parsed]
    return [one_line(one) for one in listed if isinstance(one, str) and one.strip()]
