"""Gives a checksum of yat's own code, so that nothing that older code derived is taken for current."""

import os
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


@cache
def code_checksum(*packages: str) -> str:
    """A checksum of the Python files in these packages of yat. A version number would need raising by hand."""
    checksum = sha256()
    for name in sorted(name for package in packages for name in _modules_in(package)):
        with open(f"{_PACKAGE}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
            checksum.update(name.encode() + b"\0" + file.read())
    return checksum.hexdigest()


def _modules_in(folder: str) -> Iterator[str]:
    """Plain strings, since every lesson lists hundreds of files as it opens, and pathlib takes three times as long."""
    with os.scandir(f"{_PACKAGE}/{folder}") as found:
        for item in found:
            if item.name.endswith(".py"):
                yield f"{folder}/{item.name}"
            elif item.name != "__pycache__" and item.is_dir():
                yield from _modules_in(f"{folder}/{item.name}")
