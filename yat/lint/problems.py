"""A lint problem with its file and line, and the reading of the text that it is found in."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Literal, NamedTuple

from yat.home.edited_files import Unreadable, read_text

Severity = Literal["error", "warning"]  # with a warning, a lesson still runs
UPDATE = "`yat harness update` merges in what a newer yat has changed."


class Problem(NamedTuple):
    file: Path
    line: int
    severity: Severity
    message: str


@dataclass(frozen=True)
class Text:
    """A file, or an example that begins some way down one."""

    file: Path
    content: str
    first_line: int = 1

    def problem(self, line: int, message: str, severity: Severity = "error") -> Problem:
        return Problem(self.file, self.first_line + line - 1, severity, message)

    def line_at(self, offset: int) -> int:
        return self.content.count("\n", 0, offset) + 1


def read(path: Path) -> Text | Problem:
    try:
        return Text(path, read_text(path))
    except Unreadable as error:
        return Problem(path, error.line, "error", error.cause)
    except OSError as error:
        return Problem(path, 1, "error", f"this file cannot be read: {error.strerror}.")


def suggestion(word: str, known: Iterable[str]) -> str:
    near = get_close_matches(word, list(known), n=1)
    return f" Did you mean `{near[0]}`?" if near else ""
