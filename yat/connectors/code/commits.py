"""Turns a history of commits, local or on GitHub, into findings. Commit messages are only claims, and are not read."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from yat.connectors.base import Findings, Item
from yat.connectors.code.source_code import is_code, working_lines
from yat.connectors.limits import Deadline
from yat.text.cleaning import one_line
from yat.text.tokens import counted, some_of

MAX_COMMITS = 500
MAX_FILES = 300
MAX_FILE_BYTES = 500_000
NO_COMMITS = "The repository has no commits."
_SECONDS_TO_SPARE = 3  # so that a slow check ends with what it has read
_NAMED_FILES = 3
_IMPORT = re.compile(r"(?:import|from \S+ import|package|using|use|require|#include)\b|.*= require\(")


@dataclass(frozen=True)
class Change:
    """A file that the commits touch and that still exists."""

    path: str
    read: Callable[[], tuple[str, str] | None]  # its text before them and now; None if a limit hides it


@dataclass(frozen=True)
class History:
    head: str
    commits: int
    changes: Sequence[Change]
    starts_at_marker: bool
    is_cut: bool  # at MAX_COMMITS
    lacks_files: bool = False  # the service listed only some


def findings_of(history: History, after: str, deadline: Deadline) -> Findings:
    items: list[Item] = []
    not_code, unread = [], []
    for change in history.changes:
        name = one_line(change.path)
        if not is_code(change.path):
            not_code.append(name)
        elif len(items) < MAX_FILES and deadline.left > _SECONDS_TO_SPARE and (versions := change.read()):
            items.append(_item(change.path, *versions))
        else:
            unread.append(name)
    items += [Item(name, is_empty=True) for name in not_code[:MAX_FILES]]

    notes = []
    if after == history.head:
        notes.append("There is no new commit since the last sub-task, so earlier commits were read.")
    elif after and not (history.starts_at_marker or history.is_cut):
        notes.append("This branch lacks the commit that closed the last sub-task, so its whole history was read.")
    if history.is_cut:
        notes.append(f"Only the last {MAX_COMMITS} commits were read.")
    if history.lacks_files:
        notes.append("The commits touch more files than the service lists.")
    if not_code:
        notes.append(f"Not counted as code: {some_of(not_code, _NAMED_FILES)}.")
    if unread:
        notes.append(f"Too large or too many to read: {some_of(unread, _NAMED_FILES)}.")
    verb = "touches" if history.commits == 1 else "touch"
    summary = f"{counted(history.commits, 'commit')} {verb} {counted(len(history.changes), 'file')}."
    is_complete = not (history.is_cut or history.lacks_files or unread)
    return Findings(summary, tuple(items), tuple(notes), is_complete, history.head)


def as_text(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace")


def _item(path: str, before: str, now: str) -> Item:
    """A line that was only moved or indented is not new, and imports alone are not yet work."""
    if "\0" in now:
        return Item(one_line(path), is_empty=True)
    lines = working_lines(path, now)
    new = Counter(lines) - Counter(working_lines(path, before))
    added = [line for line in lines if line in new]
    if all(map(_IMPORT.match, added)):
        return Item(one_line(path), is_empty=True)
    return Item(one_line(path), "\n".join(added), code="\n".join(lines))
