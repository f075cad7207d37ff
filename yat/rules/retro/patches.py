"""Turns a model's exact edits into a patch that git accepts. The model is never trusted to write a diff."""

import difflib
from collections.abc import Iterator, Mapping, Sequence

from yat.errors import YatError
from yat.records.kinds import Frozen
from yat.text.patterns import regex

_LINE = regex(r"[^\n]*\n|[^\n]+")  # git breaks lines at \n alone, and str.splitlines does not
_CONTROL = regex(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")  # would hide text from a reviewer


class Edit(Frozen):
    file: str
    old: str
    new: str


def as_shown(text: str) -> str:
    return text.replace("\r\n", "\n")


def edited(files: Mapping[str, str], edits: Sequence[Edit]) -> dict[str, str]:
    """The new text of each file that changes. A name is looked up in `files`, and so can lead nowhere else."""
    texts: dict[str, str] = {}
    for edit in edits:
        if edit.file not in files:
            raise YatError(f"{edit.file[:80]!r} is none of the files that were shown")
        text = texts.get(edit.file, as_shown(files[edit.file]))
        if not edit.old or text.count(edit.old) != 1:
            raise YatError(f"`old` must stand exactly once in {edit.file}, and {edit.old[:80]!r} does not")
        if _CONTROL.search(edit.new):
            raise YatError("`new` holds a control character")
        texts[edit.file] = text.replace(edit.old, edit.new)
    changed = {file: text for file, text in texts.items() if text != as_shown(files[file])}
    if edits and not changed:
        raise YatError("the edits change nothing")
    if emptied := [file for file, text in changed.items() if not text.strip()]:
        raise YatError(f"the edits leave {emptied[0]} empty")
    return {file: text.replace("\n", "\r\n") if "\r\n" in files[file] else text for file, text in changed.items()}


def patch_of(before: Mapping[str, str], after: Mapping[str, str], prefix: str) -> str:
    """The git diff between two sets of files. A file that is not in `before` is created."""
    return "".join(line for file in sorted(after) for line in _diff(prefix + file, before.get(file), after[file]))


def _diff(path: str, old: str | None, new: str) -> Iterator[str]:
    yield f"diff --git a/{path} b/{path}\n"
    if old is None:
        yield "new file mode 100644\n"
    source = "/dev/null" if old is None else f"a/{path}"
    for line in difflib.unified_diff(_LINE.findall(old or ""), _LINE.findall(new), source, f"b/{path}"):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
