"""One version of a file from the other and the patch between them, which saves a request."""

import re

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*\n", re.MULTILINE)


def patched(text: str, patch: str, *, backwards: bool = False) -> str:
    lines, result, done = text.removesuffix("\n").split("\n") if text else [], [], 0
    kept = " -" if backwards else " +"
    hunks = list(_HUNK.finditer(patch))
    for hunk, body in zip(hunks, _HUNK.split(patch)[5::5], strict=True):
        first, size = (int(number or 1) for number in (hunk.group(3, 4) if backwards else hunk.group(1, 2)))
        start = first - 1 if size else first  # an empty range names the line before it
        result += lines[done:start] + [line[1:] for line in body.split("\n") if line and line[0] in kept]
        done = start + size
    return "".join(f"{line}\n" for line in result + lines[done:])
