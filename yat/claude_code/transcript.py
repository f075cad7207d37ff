"""Reads the model's words from Claude Code's transcript. A hook is given only the last message of a finished turn."""

import json
from collections.abc import Iterator
from pathlib import Path


def end_of(path: Path | None) -> int:
    return path.stat().st_size if path and path.is_file() else 0


def replies_since(path: Path | None, offset: int) -> tuple[list[str], int]:
    """The model's replies past `offset`, and the offset to go on from. An unknown line is skipped."""
    if not path or not path.is_file():
        return [], offset
    with path.open("rb") as file:
        file.seek(offset)
        added = file.read()
    whole = added[: added.rfind(b"\n") + 1]
    return [text for line in whole.splitlines() for text in _texts_in(line)], offset + len(whole)


def _texts_in(line: bytes) -> Iterator[str]:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return
    match entry:
        case {"isSidechain": True} | {"message": {"model": "<synthetic>"}}:  # an agent's, or Claude Code's own
            return
        case {"type": "assistant", "message": {"content": list(blocks)}}:
            for block in blocks:
                match block:
                    case {"type": "text", "text": str(text)} if text.strip():
                        yield text.strip()
