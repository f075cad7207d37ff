"""Writes and parses the Markdown of a notebook page: a header, and then one section for each version."""

import json
import re
from collections.abc import Sequence

from yat.rules.memory.notes import Note
from yat.text.patterns import regex

_FRONT_MATTER = regex(r"\A\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_VERSION = regex(r"^## (\d{4}-\d\d-\d\d) · (?:gate|revision|spelling)(?: \(self-assessed\))?[ \t]*$", re.MULTILINE)
_HEADER_LINE = regex(r"^(?:# |Unit: |Source: |Builds on: ).*$", re.MULTILINE)
_FENCE = regex(r" {0,3}(`{3,}(?!.*`)|~{3,})")
_CODE_OR_MARKUP = regex(r"\\.|(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|(<|(?<=!)\[)")


def header(point: str, title: str, lines: Sequence[str]) -> str:
    front = f"---\npoint: {json.dumps(point, ensure_ascii=False)}\n---\n"
    return "\n".join([front, f"# {one_line(title)}\n", *(f"{line}\n" for line in lines)])


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return as_markdown(f"\\{line}" if _FENCE.match(line) else line)  # a fence would be closed on a second line


def section(note: Note) -> str:
    return f"\n## {note.day} · {note.origin}{' (self-assessed)' * note.self_assessed}\n\n{body(note)}\n"


def body(note: Note) -> str:
    return note.text if note.origin == "hand" else as_markdown(note.text)


def as_markdown(text: str, *, headings: bool = False) -> str:
    """The text made safe as Markdown: emphasis and code still show, but no image, HTML or open fence."""
    lines, fence = [], ""
    for line in text.strip().splitlines():
        marks = _FENCE.match(line)
        if fence:
            fence = "" if marks and marks[1].startswith(fence) and line.strip() == marks[1] else fence
            line = f" {line}" if _VERSION.match(line) else line
        elif marks:
            fence = marks[1]
        else:
            line = _CODE_OR_MARKUP.sub(lambda match: f"\\{match[2]}" if match[2] else match[0], line)
            line = line if headings else re.sub(r"^( {0,3})(#|[-=]+\s*$)", r"\1\\\2", line)
        lines.append(line.rstrip())
    return "\n".join([*lines, fence]).strip()


def point_of(page: str) -> str | None:
    front = _FRONT_MATTER.match(page)
    found = re.search(r"^point[ \t]*:(.*)$", front[1], re.MULTILINE | re.IGNORECASE) if front else None
    if not found:
        return None
    try:
        name = json.loads(found[1]) if found[1].strip().startswith('"') else found[1].strip().strip("'")
    except ValueError:
        name = found[1].strip().strip('"')
    return str(name).strip() or None


def keys_of(page: str) -> list[str]:
    """The field names in the page's front matter."""
    front = _FRONT_MATTER.match(page)
    return re.findall(r"^([\w-]+)[ \t]*:", front[1], re.MULTILINE) if front else []


def bodies(page: str) -> list[str]:
    """Whatever the learner wrote above the first heading, and then what stands under each, the oldest first."""
    top, *parts = _VERSION.split(_FRONT_MATTER.sub("", page))
    sections = sorted(zip(parts[::2], parts[1::2], strict=True), key=lambda section: section[0])
    return [text for part in (_HEADER_LINE.sub("", top), *(body for _, body in sections)) if (text := part.strip())]


def is_same(first: str, second: str) -> bool:
    """Whether they differ only in white space, since editors trim and rewrap."""
    return first.split() == second.split()
