"""The types of a connector, which reports what work it finds in a service and never judges whether that is enough."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from yat.errors import YatError
from yat.text.tokens import counted


class CouldNotCheck(YatError):
    """The service gave no answer, which says nothing about the work."""


@dataclass(frozen=True)
class Query:
    target: str  # as the learner wrote it: a path, an address or a name
    folder: Path  # the env's, against which a relative path is read
    after: str = ""  # the marker of the findings that closed an earlier sub-task


@dataclass(frozen=True)
class Item:
    """One piece of work: a file that was touched, a frame, or a section of a draft."""

    name: str
    text: str = ""  # what it holds, a line at a time, without comments or placeholders
    is_empty: bool = False
    code: str = field(default="", compare=False)  # of a source file: all of its lines, and not only the new ones


@dataclass(frozen=True)
class Findings:
    summary: str  # one sentence, such as "3 commits touch 1 file."
    items: tuple[Item, ...] = ()
    notes: tuple[str, ...] = ()  # what the learner should know, such as work that is not pushed
    is_complete: bool = True  # False if a limit or an error hid some of the work
    marker: str = ""  # names the work as it stands, such as a commit


@dataclass(frozen=True)
class Connector:
    name: str
    summary: str
    look: Callable[[Query], Findings]  # raises CouldNotCheck
    holds: tuple[str, ...] = ()  # words for the work that lives there, by which a sub-task finds it
    aliases: tuple[str, ...] = ()


def count_in_words(items: Sequence[Item], noun: str) -> str:
    """As in "5 frames, 2 of them empty"."""
    empty = sum(item.is_empty for item in items)
    return counted(len(items), noun) + (f", {empty:,} of them empty" if empty else "")


def existing(target: str, folder: Path) -> Path:
    """The path that a target names, read from the env's folder. Raises CouldNotCheck if nothing is there."""
    if not target.strip():
        raise CouldNotCheck("The path is empty. Set it in env.toml.")
    # Unlike pathlib's, these two do not raise for an unknown user or an impossible name.
    path = folder / os.path.expanduser(target.strip())  # noqa: PTH111
    if not os.path.exists(path):  # noqa: PTH110
        raise CouldNotCheck(f"There is no {path}. Check the path in env.toml.")
    return path
