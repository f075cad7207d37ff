"""Finds the web app's saved screens and bookmarks that may hold what is erased. Those of other subjects stay."""

import json
from collections.abc import Sequence
from pathlib import Path

from yat.forget.kept_records import Redaction
from yat.forget.target import Target
from yat.home.env.env_file import env_names
from yat.home.paths import Home
from yat.records import kinds
from yat.records.record import Record


def screen_edits(home: Home, redaction: Redaction, changed: Sequence[Record]) -> dict[Path, bytes | None]:
    """New content, or None for a file that goes. `changed` are the records that go or lose some words.

    A file stays only if it is known to be clean, so one of a subject that was deleted by hand goes too.
    """
    target = redaction.target
    edits: dict[Path, bytes | None] = dict.fromkeys(home.web_screens.glob("*"))
    touched = {target.env, *(record.env for record in changed)}
    is_shared = any(isinstance(record.data, kinds.ProfileProposed | kinds.PreferenceStated) for record in changed)
    for env in env_names(home):
        if (target.what, target.name) == ("env", env):
            continue
        screen, bookmarks = home.web_lesson(env), home.web_bookmarks(env)
        if screen in edits and not (is_shared or env in touched or _repeats(screen, redaction)):
            del edits[screen]
        if bookmarks in edits and env == target.env:
            edits[bookmarks] = _without(bookmarks, target)
        else:
            edits.pop(bookmarks, None)
    return edits


def _repeats(screen: Path, redaction: Redaction) -> bool:
    """One subject's lesson may name another, as when the schedule had that one. It never shows another's sources."""
    if redaction.target.what == "source":
        return False
    telling = redaction.names | redaction.erased_words.quoted
    return telling.is_in(screen.read_text("utf-8", errors="replace").replace("\\n", " "))


def _without(bookmarks: Path, source: Target) -> bytes | None:
    """The file maps each source's stem to a location."""
    try:
        places = json.loads(bookmarks.read_bytes())
    except ValueError:
        return None
    if not isinstance(places, dict):
        return None
    kept = {stem: place for stem, place in places.items() if stem != source.name}
    return json.dumps(kept).encode() if kept else None
