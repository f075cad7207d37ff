"""A batch's replies, from their collection until a job has used them.

They are files and not records: a job records what it has checked, and the raw replies would swell the fold for ever.
"""

import json
import time
from collections.abc import Collection
from pathlib import Path

from yat.home.paths import Home, replacing
from yat.model.batching import StoredReply
from yat.records.journal import sync_folder

_KEPT_SECONDS = 30 * 24 * 3600  # a reply that no job has asked for by then answers a question that has changed


def replies_folder(home: Home) -> Path:
    return home.root / "memory" / "batch-replies"


def keep_reply(home: Home, key: str, reply: StoredReply) -> None:
    with replacing(replies_folder(home) / f"{key}.json") as scratch:
        scratch.write_text(json.dumps(reply), encoding="utf-8")
    sync_folder(replies_folder(home))


def stored_reply(home: Home, key: str) -> StoredReply | None:
    try:
        reply: StoredReply = json.loads((replies_folder(home) / f"{key}.json").read_bytes())
    except (FileNotFoundError, ValueError):  # a damaged one is asked for again
        return None
    return reply


def drop_replies(home: Home, used: Collection[str]) -> None:
    for path in replies_folder(home).glob("*.json"):
        if path.stem in used or time.time() - path.stat().st_mtime > _KEPT_SECONDS:
            path.unlink(missing_ok=True)


def has_replies(home: Home) -> bool:
    return any(replies_folder(home).glob("*.json"))
