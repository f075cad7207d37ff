"""Gives a checksum of yat's own code, so that nothing that older code derived is taken for current."""

from functools import cache
from hashlib import sha256
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


@cache
def code_checksum(*packages: str) -> str:
    """A checksum of the Python files in these packages of yat. A version number would need raising by hand."""
    checksum = sha256()
    for path in sorted(path for package in packages for path in (_PACKAGE / package).rglob("*.py")):
        checksum.update(path.relative_to(_PACKAGE).as_posix().encode() + b"\0" + path.read_bytes())
    return checksum.hexdigest()
