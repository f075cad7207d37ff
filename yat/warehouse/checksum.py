"""Tells a warehouse that is as it was published from one that has been damaged or changed since.

DuckDB checks a block only as it reads it, so a publish would copy the damage along. Each publish therefore leaves an
empty file that is named for the checksum of its warehouse.
"""

import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from yat.errors import YatError

_PREFIX = ".seal-"
_CHUNK_BYTES = 1 << 20

T = TypeVar("T")


class DamagedError(YatError):
    def __init__(self, warehouse: Path) -> None:
        super().__init__(warehouse)
        self.warehouse = warehouse

    def __str__(self) -> str:
        return f"{discarded(self.warehouse)} Try again; `yat run nightly` builds it anew."


def discarded(warehouse: Path) -> str:
    return f"{warehouse} was damaged, or changed by another program, so yat has deleted it. No record is lost."


def checksum_file_of(warehouse: Path) -> Path:
    with warehouse.open("rb") as file:
        return _checksum_file_of(file, warehouse.parent)


def _checksum_file_of(file: BinaryIO, folder: Path) -> Path:
    checksum = 0
    while chunk := file.read(_CHUNK_BYTES):
        checksum = zlib.crc32(chunk, checksum)
    return folder / f"{_PREFIX}{checksum:08x}"


@contextmanager
def replacing_checksum(checksum_file: Path) -> Iterator[None]:
    """Both checksum files exist while the block replaces the warehouse, so after a kill either warehouse matches."""
    checksum_file.touch()
    yield
    for old in set(checksum_file.parent.glob(f"{_PREFIX}*")) - {checksum_file}:
        old.unlink()


def is_damaged(warehouse: Path) -> bool:
    """It reads the whole file, and needs no lock. A warehouse with no checksum file at all is only out of date."""
    if not any(warehouse.parent.glob(f"{_PREFIX}*")):
        return False
    with suppress(FileNotFoundError), warehouse.open("rb") as file:
        has_checksum = _checksum_file_of(file, warehouse.parent).exists()
        # A publish in the meantime takes the old checksum file away, with the old warehouse.
        return not has_checksum and os.path.samestat(os.fstat(file.fileno()), warehouse.stat())
    return False


def discard_if_damaged(warehouse: Path) -> bool:
    """Deletes a damaged warehouse, and returns whether it did. It holds nothing that cannot be rebuilt."""
    if found := is_damaged(warehouse):
        warehouse.unlink(missing_ok=True)
    return found


def despite_damage(load: Callable[[], T]) -> T:
    """Calls `load`, and once more if that found the warehouse damaged and deleted it. `load` must write nothing."""
    try:
        return load()
    except DamagedError:
        return load()
