"""Creates and updates a learner's own harness, in git. Each version that yat shipped is a commit, so updates merge."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from yat import __version__
from yat.errors import YatError
from yat.home.harness.prompts import shipped_harness
from yat.home.paths import Home

_BRANCH = "shipped"
_SUBJECT = "Take the harness of yat"
# yat makes these commits, so they need no identity, key or hook of the learner's.
_OPTIONS = ("user.name=yat", "user.email=yat@localhost", "commit.gpgSign=false", f"core.hooksPath={os.devnull}")
_LEADS_ELSEWHERE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")


@dataclass(frozen=True)
class _Repository:
    folder: Path

    def git(self, *arguments: str, **variables: str) -> str:
        program = shutil.which("git")
        if not program:
            raise YatError("Your own harness is kept in git, and git is not installed. Install it, and try again.")
        inherited = {name: value for name, value in os.environ.items() if name not in _LEADS_ELSEWHERE}
        done = subprocess.run(
            [program, *(part for option in _OPTIONS for part in ("-c", option)), *arguments],
            cwd=self.folder,
            env=inherited | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if done.returncode:
            raise YatError(f"`git {arguments[0]}` failed in {self.folder}: {(done.stderr or done.stdout).strip()}")
        return done.stdout.strip()

    def shipped_tree(self) -> str:
        """Stores what this yat ships, and touches neither the learner's files nor their index."""
        with TemporaryDirectory() as scratch:
            copy = Path(scratch, "harness")
            shutil.copytree(shipped_harness(), copy, ignore=shutil.ignore_patterns("__pycache__", ".git"))
            variables = {"GIT_INDEX_FILE": str(Path(scratch, "index")), "GIT_WORK_TREE": str(copy)}
            self.git("add", "--all", "--force", **variables)
            return self.git("write-tree", **variables)

    def commit_shipped(self, tree: str, parent: str | None = None) -> str:
        parents = ["-p", parent] if parent else []
        commit = self.git("commit-tree", tree, *parents, "-m", f"{_SUBJECT} {__version__}")
        self.git("update-ref", f"refs/heads/{_BRANCH}", commit)
        return commit


def init_harness(home: Home) -> None:
    if home.harness.exists() or home.harness.is_symlink():
        raise YatError(f"{home.harness} exists already. `yat harness update` merges in what a newer yat has changed.")
    home.create()
    # Made aside, since a folder of that name is in use the moment that it is there.
    with TemporaryDirectory(dir=home.root, prefix=".harness-") as scratch:
        repository = _Repository(Path(scratch, "harness"))
        repository.folder.mkdir()
        repository.git("init", "--quiet")
        repository.git("config", "core.autocrlf", "false")
        repository.git("symbolic-ref", "HEAD", "refs/heads/main")
        repository.git("reset", "--hard", repository.commit_shipped(repository.shipped_tree()))
        repository.folder.rename(home.harness)


def update_harness(home: Home) -> list[str]:
    """Merges in the shipped harness, and returns the files that changed. On any conflict it merges nothing."""
    if not home.harness.is_dir():
        raise YatError("You use the harness that ships with yat, which is up to date. `yat harness init` copies it.")
    repository = _Repository(home.harness)
    has_history = (home.harness / ".git").exists()
    last = repository.git("log", "-1", "--format=%H", f"--grep=^{_SUBJECT} ") if has_history else ""
    if not last:
        raise YatError(
            f"{home.harness} has no history from `yat harness init` to merge with. "
            "Move it aside, run that command, and copy your changes in."
        )
    tree = repository.shipped_tree()
    if tree == repository.git("rev-parse", f"{last}^{{tree}}"):
        return []
    if repository.git("status", "--porcelain", "--untracked-files=no"):
        raise YatError(f"{home.harness} has changes that are not committed. Commit them, and try again.")
    before = repository.git("rev-parse", "HEAD")
    try:
        repository.git("merge", "--ff", "-m", f"Merge yat {__version__}", repository.commit_shipped(tree, last))
    except YatError:
        conflicts = repository.git("diff", "--name-only", "--diff-filter=U").splitlines()
        if not conflicts:
            raise
        repository.git("merge", "--abort")
        raise YatError(
            f"You and yat both changed {', '.join(conflicts)}, so nothing was merged. "
            f"Run `git merge {_BRANCH}` in {home.harness} to settle it by hand."
        ) from None
    return repository.git("diff", "--name-only", before, "HEAD").splitlines()
