"""What a connector is asked, and what it answers. It reports what is there, and never whether that is enough."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from yat.errors import YatError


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
