"""Parses and extends improvement-queue.md. It is the learner's file: yat appends, and keeps all that they wrote."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from hashlib import sha256

from yat.text.patterns import regex

HEADER = """# Improvement queue

Things that the tutor could do better. With a model, a retro drafts a proposal in `proposals/` for each open item.
Tick, edit or delete any item, or add your own: yat only appends, and never adds one twice.
"""

# A task, and the indented lines that carry it on.
_ITEM = regex(
    r"^\ufeff?[ \t]*(?:[-*+]|\d+[.)])[ \t]+\[([^\]\n]?)\](?!\()(.*(?:\n[ \t]+(?![-*+][ \t]+\[.?\])\S.*)*)\n?",
    re.MULTILINE,
)
_MARK = regex(r"<!--\s*item\s+([0-9a-f]{8})\s*-->")
_EVIDENCE = regex(r"Evidence(?: of [\d-]+)?:((?:[\s,]*`[^`\s]+`)*)")
_RECORD_ID = regex(r"\b[0-9a-f]{20}\b")


@dataclass(frozen=True)
class QueueItem:
    id: str
    text: str
    evidence: tuple[str, ...]  # records
    is_open: bool = True


def items_in(queue: str) -> list[QueueItem]:
    return [item for found in _ITEM.finditer(queue) if (item := _item(found)).text]


def _item(found: re.Match[str]) -> QueueItem:
    body, mark = found[2], _MARK.search(found[2])
    text = " ".join(_EVIDENCE.sub("", _MARK.sub("", body)).split())
    listed = [name for ids in _EVIDENCE.findall(body) for name in re.findall(r"`([^`]+)`", ids)]
    # An item that the person wrote is known by its words.
    name = mark[1] if mark else sha256(text.encode(errors="replace")).hexdigest()[:8]
    return QueueItem(name, text, tuple(dict.fromkeys([*listed, *_RECORD_ID.findall(body)])), not found[1].strip())


def with_items(queue: str, items: Sequence[QueueItem], day: date) -> str:
    """The queue with the items appended, in the line endings that the file has."""
    added = "" if queue.strip("\ufeff \r\n") else HEADER
    if items:
        added += "\n" * (not (queue + added).endswith("\n")) + "\n"
    for item in items:
        evidence = ", ".join(f"`{record}`" for record in item.evidence)
        added += f"- [ ] {item.text} <!-- item {item.id} -->\n  Evidence of {day}: {evidence}\n"
    return queue + (added.replace("\n", "\r\n") if "\r\n" in queue else added)


def without_items(queue: str, ids: Collection[str]) -> str:
    return _ITEM.sub(lambda found: "" if _item(found).id in ids else found[0], queue)
