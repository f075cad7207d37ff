"""The `github` connector: finds the code that pushed commits added to a branch.

Without a token GitHub allows 60 requests an hour, so a run of commits is read as one comparison, not one by one.
"""

import re
from functools import partial
from urllib.parse import quote, unquote

from yat.connectors.base import CouldNotCheck, Findings, Query
from yat.connectors.code.commits import MAX_COMMITS, MAX_FILE_BYTES, NO_COMMITS, Change, History, as_text, findings_of
from yat.connectors.code.github_api import (
    FILES_IN_COMMIT,
    FILES_IN_COMPARISON,
    Commit,
    CommitFiles,
    Comparison,
    Content,
    EmptyRepository,
    File,
    GitHub,
)

MAX_DOWNLOADS = 30
_EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
_TARGET = re.compile(
    r"(?:(?:https?://|ssh://)?(?:git@|www\.)?github\.com[/:])?"
    r"(?P<name>[\w-]+/(?!\.\.?(?![\w.-]))[\w.-]+?)(?:\.git)?(?:/tree/(?P<branch>[^?#\s]+?))?/?(?:[?#].*)?",
    re.IGNORECASE | re.ASCII,
)
_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*\n", re.MULTILINE)


def look(query: Query) -> Findings:
    target = _TARGET.fullmatch(query.target.strip())
    if not target:
        raise CouldNotCheck("`github` in env.toml names no repository. Write OWNER/NAME, or its address on github.com.")
    with GitHub() as api:
        repository = _Repository(api, target["name"])
        commits = repository.commits(unquote(target["branch"] or ""), query.after)
        if not commits:
            return Findings(NO_COMMITS)
        return findings_of(repository.history(commits, query.after), query.after, api.deadline)


class _Repository:
    def __init__(self, api: GitHub, name: str) -> None:
        self._api, self._path, self._downloads = api, f"/repos/{name}", 0

    def commits(self, branch: str, after: str) -> list[Commit]:
        """The newest first, as far back as the marker or the limit."""
        commits: list[Commit] = []
        parameters = {"per_page": "100"} | ({"sha": branch} if branch else {})
        try:
            for page in self._api.pages(list[Commit], f"{self._path}/commits", **parameters):
                commits += page
                if len(commits) > MAX_COMMITS or any(commit.sha == after for commit in commits[1:]):
                    break
        except EmptyRepository:
            return []
        return commits[: MAX_COMMITS + 1]

    def history(self, commits: list[Commit], after: str) -> History:
        head = commits[0].sha
        at_marker = any(commit.sha == after for commit in commits[1:])
        if not at_marker and len(commits) <= MAX_COMMITS:
            return self._whole_history(commits)
        base = after if at_marker else commits[-1].sha
        comparison = self._compare(base, head)
        changes = [
            Change(file.filename, partial(self._versions, file, base, head)) for file in _existing(comparison.files)
        ]
        lacks_files = len(comparison.files) >= FILES_IN_COMPARISON
        return History(head, comparison.total_commits, changes, at_marker, not at_marker, lacks_files)

    def _whole_history(self, commits: list[Commit]) -> History:
        """A comparison leaves out its base, so the first commit is read by itself."""
        head, root = commits[0].sha, min(reversed(commits), key=lambda commit: len(commit.parents)).sha
        pages = self._api.pages(CommitFiles, f"{self._path}/commits/{quote(root)}")
        first = {file.filename: file for page in pages for file in page.files}
        later = self._compare(root, head).files if root != head else ()
        lacks_files = len(first) >= FILES_IN_COMMIT or len(later) >= FILES_IN_COMPARISON

        steps = {file.filename: [file] for file in _existing(later)}
        for file in _existing(later):
            if file.former_name:
                steps[file.filename].insert(0, first.get(file.former_name, File(file.former_name, "added")))
        if len(later) < FILES_IN_COMPARISON:  # or else a file of the first commit may be gone, unlisted
            changed = {file.former_name for file in later}
            steps |= {name: [file] for name, file in first.items() if name not in changed}
        changes = [Change(name, partial(self._all_new, steps[name], head)) for name in sorted(steps)]
        return History(head, len(commits), changes, False, False, lacks_files)

    def _compare(self, base: str, head: str) -> Comparison:
        return self._api.get(Comparison, f"{self._path}/compare/{quote(base)}...{quote(head)}", per_page="1")

    def _all_new(self, steps: list[File], head: str) -> tuple[str, str] | None:
        text = ""
        for step in steps:
            if step.status == "copied" or not (step.patch or step.sha == _EMPTY_BLOB):
                now = self._download(steps[-1].filename, head)
                return None if now is None else ("", now)
            text = patched(text, step.patch) if step.patch else ""
        return "", text

    def _versions(self, file: File, base: str, head: str) -> tuple[str, str] | None:
        """A patch alone cannot tell whether its lines are inside a comment."""
        if not file.former_name:
            return self._all_new([file], head)
        if (now := self._download(file.filename, head)) is None:
            return None
        before = patched(now, file.patch, backwards=True) if file.patch else self._download(file.former_name, base)
        return None if before is None else (before, now)

    def _download(self, path: str, commit: str) -> str | None:
        self._downloads += 1
        if self._downloads > MAX_DOWNLOADS:
            return None
        file = self._api.get(Content, f"{self._path}/contents/{quote(path)}", ref=commit)
        return as_text(file.content) if file.size <= MAX_FILE_BYTES else None


def _existing(files: tuple[File, ...]) -> list[File]:
    return [file for file in files if file.status != "removed"]


def patched(text: str, patch: str, *, backwards: bool = False) -> str:
    """The other version of a file, worked out from one version and the patch, which saves a request."""
    lines, result, done = text.removesuffix("\n").split("\n") if text else [], [], 0
    kept = " -" if backwards else " +"
    hunks = list(_HUNK.finditer(patch))
    for hunk, body in zip(hunks, _HUNK.split(patch)[5::5], strict=True):
        first, size = (int(number or 1) for number in (hunk.group(3, 4) if backwards else hunk.group(1, 2)))
        start = first - 1 if size else first  # an empty range names the line before it
        result += lines[done:start] + [line[1:] for line in body.split("\n") if line and line[0] in kept]
        done = start + size
    return "".join(f"{line}\n" for line in result + lines[done:])
