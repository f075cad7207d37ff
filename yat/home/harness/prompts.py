"""Loads the prompts of the harness, which holds every word that yat says to a model, and fills in their placeholders.

A home's own harness overrides the shipped one file by file, so that no file is missing after an upgrade.
"""

import logging
import os
import shutil
from functools import cache
from hashlib import sha256
from pathlib import Path
from string import Template

from yat.errors import YatError
from yat.home.edited_files import read_text
from yat.home.paths import Home, bundled
from yat.text.patterns import regex

_IN_USE = "YAT_HARNESS_IN_USE"  # in the environment, so that a flow's process and its workers inherit it
_FRONT_MATTER = regex(r"\A\s*---[ \t]*\n(?:[\w-]+:.*\n)+---[ \t]*\n")  # an agent's, which only Claude Code reads


def use_harness_of(home: Home) -> None:
    os.environ[_IN_USE] = str(home.harness)


def shipped_harness() -> Path:
    return bundled() / "harness"


def own_harness() -> Path | None:
    folder = os.environ.get(_IN_USE)
    return Path(folder) if folder and Path(folder).is_dir() else None


def harness_folder() -> Path:
    return own_harness() or shipped_harness()


def harness_layers() -> list[Path]:
    """The harness folders in use. A file in a later one overrides the same file in an earlier one."""
    return [shipped_harness(), *filter(None, [own_harness()])]


def harness_paths(pattern: str = "**/*.md") -> dict[str, Path]:
    """The files in force, by their name in the harness. Hidden ones, such as an editor's, are no part of it."""
    found = {
        path.relative_to(layer).as_posix(): path
        for layer in harness_layers()
        for path in layer.glob(pattern)
        if path.is_file()
    }
    return {name: found[name] for name in sorted(found) if "/." not in f"/{name}"}


def copy_harness(to: Path) -> Path:
    """Copies the harness in use, to try a patch on. Links become files, so that a write cannot reach the original."""
    history = shutil.ignore_patterns(".git")
    shutil.copytree(harness_folder(), to, ignore=history, copy_function=shutil.copyfile, ignore_dangling_symlinks=True)
    return to


def harness_text(file: str, /, **values: str) -> str:
    """A harness file with its `$names` filled in. The values are inserted as they are, never expanded."""
    shipped, own = shipped_harness() / file, harness_folder() / file
    if own != shipped and own.is_file():
        try:
            return _filled(own, values)
        except (KeyError, ValueError, OSError, YatError):  # a name that yat no longer fills, a lone $, or not UTF-8
            _warn_once(own, has_fallback=shipped.is_file())
            if not shipped.is_file():
                return Template(own.read_text("utf-8-sig", errors="replace")).safe_substitute(values).strip()
    return _filled(shipped, values)


def _filled(path: Path, values: dict[str, str]) -> str:
    return Template(_FRONT_MATTER.sub("", read_text(path))).substitute(values).strip()


@cache
def _warn_once(path: Path, *, has_fallback: bool) -> None:
    instead = "yat's own version is used" if has_fallback else "it is sent as it stands"
    logging.getLogger(__name__).warning("%s cannot be filled in, so %s. `yat lint` says why.", path, instead)


def harness_files(folder: str) -> list[str]:
    return list(harness_paths(f"{folder}/*.md"))


def prompt_version() -> str:
    """Changes whenever a harness file does, so that traces can be compared across edits."""
    texts = (path.read_text("utf-8-sig", errors="replace") for path in harness_paths().values())
    return sha256("\0".join(texts).encode()).hexdigest()[:12]
