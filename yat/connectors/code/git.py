"""The `git` connector: finds the code that commits added to the checked-out branch of a local repository."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from yat.connectors.base import Findings, Query, existing
from yat.connectors.code.commits import MAX_COMMITS, MAX_FILE_BYTES, NO_COMMITS, Change, History, as_text, findings_of
from yat.connectors.code.git_command import Git
from yat.connectors.limits import Deadline
from yat.text.tokens import counted

# One file in `diff-tree --raw -z`: its mode now, its blobs before and now, and its name, after the old one if renamed.
_RAW_ENTRY = re.compile(r":\d+ (\d+) (\w+) (\w+) (?:R\d+\0[^\0]+|\w)\0([^\0]+)\0")


def look(query: Query) -> Findings:
    deadline = Deadline("Git")
    git = Git(existing(query.target, query.folder), deadline)
    if head := git.commit("HEAD"):
        findings = findings_of(_history(git, head, query.after), query.after, deadline)
        notes = (*findings.notes, *_unpushed(git))
    else:
        findings, notes = Findings(NO_COMMITS), ()
    return replace(findings, notes=(*notes, *_uncommitted(git)))


def _history(git: Git, head: str, after: str) -> History:
    marker = git.commit(after) if re.fullmatch(r"[0-9a-f]{7,64}", after) else ""
    if marker and (marker == head or git.count(f"{head}..{marker}")):
        marker = ""
    bound = git.commit(f"{head}~{MAX_COMMITS}")
    is_cut = bool(bound) and (not marker or git.count(f"{marker}..{bound}") > 0)
    base = bound if is_cut else marker
    commits = git.count(f"{base}..{head}" if base else head, *git.scope)
    empty_tree = git.text("hash-object", "-t", "tree", "--stdin").strip()
    raw = git.text("diff-tree", "-r", "--raw", "-z", "-M", "--relative", "--diff-filter=d", base or empty_tree, head)
    files = [(before, now, path) for mode, before, now, path in _RAW_ENTRY.findall(raw) if mode.startswith("100")]
    sizes = git.sizes(blob for before, now, _ in files for blob in (before, now))
    changes = [Change(path, partial(_versions, git, sizes, before, now)) for before, now, path in files]
    return History(head, commits, changes, bool(marker), is_cut)


def _versions(git: Git, sizes: dict[str, int], *blobs: str) -> tuple[str, str] | None:
    if any(sizes.get(blob, 0) > MAX_FILE_BYTES for blob in blobs):
        return None
    before, now = (as_text(git.run("cat-file", "blob", blob)) if blob.strip("0") else "" for blob in blobs)
    return before, now


def _unpushed(git: Git) -> Iterator[str]:
    """Notes on commits that are not pushed, as far as the repository knows from its last push or fetch."""
    if not git.text("remote"):
        yield "The repository has no remote, so nothing is pushed."
    elif ahead := git.count("HEAD", "--not", git.commit("@{upstream}") or "--remotes"):
        yield f"{counted(ahead, 'commit')} {'is' if ahead == 1 else 'are'} not pushed."


def _uncommitted(git: Git) -> Iterator[str]:
    if not git.has_work_tree:
        return
    status = git.run("status", "--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=all", *git.scope)
    if files := status.count(b"\0"):
        yield f"Uncommitted changes to {counted(files, 'file')} are not counted."
