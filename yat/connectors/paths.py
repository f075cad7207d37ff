"""A target that names a place on this machine."""

import os
from pathlib import Path

from yat.connectors.base import CouldNotCheck


def existing(target: str, folder: Path) -> Path:
    if not target.strip():
        raise CouldNotCheck("The path is empty. Set it in env.toml.")
    # Unlike pathlib's, these two do not raise for an unknown user or an impossible name.
    path = folder / os.path.expanduser(target.strip())  # noqa: PTH111
    if not os.path.exists(path):  # noqa: PTH110
        raise CouldNotCheck(f"There is no {path}. Check the path in env.toml.")
    return path
