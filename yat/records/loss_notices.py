"""Keeps a notice about lost records on disk until a command, a lesson, a page or a run shows it to the learner.

Whoever finds that records were lost may have no screen, as in a publish or a hook.
"""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

_FOLDER = ".notices"  # beside tracker/


def leave_notice(tracker: Path, text: str) -> None:
    folder, content = tracker.with_name(_FOLDER), text.encode(errors="replace")
    folder.mkdir(mode=0o700, exist_ok=True)
    (folder / sha256(content).hexdigest()[:16]).write_bytes(content)


def take_notices(tracker: Path) -> list[str]:
    """Returns the waiting notices and deletes them, so the caller must show them."""
    taken = []
    for path in sorted(tracker.with_name(_FOLDER).glob("*")):
        with suppress(FileNotFoundError, PermissionError):  # another window has it, or the home is read-only
            if text := path.read_text(encoding="utf-8", errors="replace"):  # or else it is still being written
                path.unlink()
                taken.append(text)
    return taken
