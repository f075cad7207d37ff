"""Runs git so that it writes nothing, fetches nothing, and starts no program that the repository's config names."""

import os
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from yat.connectors.base import CouldNotCheck
from yat.connectors.limits import Deadline
from yat.text.cleaning import one_line

_READ_ONLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
_INHERITED = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM")  # others, such as GIT_DIR, could name another repository


class Git:
    def __init__(self, folder: Path, deadline: Deadline) -> None:
        self._folder, self._deadline = folder, deadline
        self._settings = {"core.fsmonitor": "", "core.hooksPath": os.devnull}
        inside, _, prefix = self.text("rev-parse", "--is-inside-work-tree", "--show-prefix").partition("\n")
        self.has_work_tree = inside == "true"
        self.scope = ("--", ".") if prefix.strip() else ()  # a folder of a larger repository is read alone
        # `git status` would pass a changed file through its filter.
        keys = self.text("config", "--list", "--name-only", "-z").split("\0")
        self._settings |= {key: "" for key in keys if key.startswith("filter.")}

    def commit(self, name: str) -> str:
        """Its full hash, or nothing if there is no such commit."""
        return self.run("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}", may_fail=True).decode().strip()

    def count(self, *revisions: str) -> int:
        return int(self.text("rev-list", "--count", *revisions, *(() if "--" in revisions else ("--",))))

    def sizes(self, blobs: Iterable[str]) -> dict[str, int]:
        listing = self.run("cat-file", "--batch-check", given="".join(f"{blob}\n" for blob in blobs)).decode()
        return {blob: int(size) for blob, size in re.findall(r"(\w+) blob (\d+)", listing)}

    def text(self, *arguments: str) -> str:
        return self.run(*arguments).decode(errors="surrogateescape")

    def run(self, *arguments: str, given: str = "", may_fail: bool = False) -> bytes:
        command = ["git", "--no-pager", "-C", str(self._folder), *arguments]
        try:
            done = subprocess.run(
                command, input=given.encode(), capture_output=True, env=self._environment(), timeout=self._deadline.left
            )
        except FileNotFoundError:
            raise CouldNotCheck("Git is not installed. Install it, so that `git` is on the PATH.") from None
        except subprocess.TimeoutExpired:
            raise self._deadline.missed() from None
        if done.returncode and not may_fail:
            raise self._failure(done.stderr.decode(errors="replace"))
        return done.stdout

    def _environment(self) -> dict[str, str]:
        kept = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") or name in _INHERITED}
        for number, (key, value) in enumerate(self._settings.items()):
            kept |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return kept | _READ_ONLY | {"GIT_CONFIG_COUNT": str(len(self._settings))}

    def _failure(self, complaint: str) -> CouldNotCheck:
        if "not a git repository" in complaint or "Not a directory" in complaint:
            return CouldNotCheck(f"{self._folder} is not a Git repository. Check the path, or run `git init` there.")
        cause = one_line(complaint)[:300]
        return CouldNotCheck(f"Git could not read {self._folder} ({cause}). Run `git status` there to see why.")
