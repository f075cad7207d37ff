"""Reads the documents in a repository's last commit, for a knowledge base. The work tree is never read."""

import re
from collections.abc import Sequence
from pathlib import Path

from yat.connectors.base import existing
from yat.connectors.code.git_command import Git
from yat.connectors.limits import Deadline

# Whatever a pattern says, code is no document, and neither is a link.
_DOCUMENT = re.compile(r"100\d+ blob (\w+)\t([^\0]+\.(?:md|markdown|txt|rst|adoc))\0", re.IGNORECASE)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def committed_documents(target: str, folder: Path, patterns: Sequence[str], max_bytes: int) -> dict[str, bytes | None]:
    """The content of each committed document that matches a pattern, by path. None for one that is too large."""
    git = Git(existing(target, folder), Deadline("Git"))
    if not (head := git.commit("HEAD")):
        return {}
    wanted = matcher(patterns)
    listed = _DOCUMENT.findall(git.run("ls-tree", "-r", "-z", head).decode(errors="replace"))
    blobs = {path: blob for blob, path in listed if wanted.fullmatch(path)}
    sizes = git.sizes(blobs.values())
    return {
        path: git.run("cat-file", "blob", blob) if sizes[blob] <= max_bytes else None for path, blob in blobs.items()
    }


def matcher(patterns: Sequence[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(_as_regex, patterns)), re.IGNORECASE)


def _as_regex(pattern: str) -> str:
    path = re.sub(r"\*{3,}", "**", pattern.replace("\\", "/").removeprefix("./").lstrip("/"))
    path = re.sub(r"(?:\*\*/){2,}", "**/", path)  # each repeat would multiply the ways to match
    parts = re.split(r"(\*\*/?|[*?])", path)
    return "".join(_WILDCARDS.get(part) or re.escape(part) for part in parts) + ".*" * pattern.endswith("/")
