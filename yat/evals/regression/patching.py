"""Tries a reflector's patch on a scratch copy of the harness in use."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from yat.errors import YatError
from yat.home.edited_files import read_text
from yat.home.harness.prompts import copy_harness, harness_folder, use_harness_of
from yat.home.paths import Home

_MOST_BYTES = 1_000_000


@contextmanager
def patched_copy(proposal: Path) -> Iterator[Home]:
    """A scratch home whose own harness has the patch. A proposal's page stands for the patch beside it."""
    patch = proposal.with_suffix(".patch") if proposal.suffix.lower() == ".md" else proposal
    if not patch.is_file():
        raise YatError(f"There is no patch at {patch}. A retro writes them to memory/retros/proposals/ in your home.")
    if patch.stat().st_size > _MOST_BYTES:
        raise YatError(f"{patch} is over the limit of {_MOST_BYTES:,} bytes for a patch.")
    with TemporaryDirectory(prefix="yat-patch-") as folder:
        scratch = Home(Path(folder).resolve())
        _apply(patch, copy_harness(scratch.harness))
        yield scratch


@contextmanager
def harness_of(scratch: Home, home: Home) -> Iterator[None]:
    """The whole process uses it, so no other case may be in play."""
    use_harness_of(scratch)
    try:
        yield
    finally:
        use_harness_of(home)


def _apply(patch: Path, harness: Path) -> None:
    git, text = shutil.which("git"), read_text(patch)
    if not git:
        raise YatError("Applying a patch needs git, which is not installed.")
    strip = "-p2" if "\n+++ b/harness/" in text else "-p1"  # a checkout's patch names the folder
    # Inside some other repository, git would pass over the patch and say nothing.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    done = subprocess.run(
        [git, "apply", "--ignore-whitespace", strip],
        input=text.encode(),
        cwd=harness,
        env=environment | {"GIT_CEILING_DIRECTORIES": str(harness.parent)},
        capture_output=True,
        check=False,
    )
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())
        raise YatError(f"{patch} does not apply to {harness_folder()} ({cause}). It may be applied already.")
