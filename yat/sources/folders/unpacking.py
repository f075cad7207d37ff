"""Unpacks a .zip of sources into a scratch folder, within limits, so that it can be read as a folder."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from lzma import LZMAError
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from yat.errors import YatError
from yat.sources.folders.listing import Listing, list_folder

MAX_UNPACKED_MB = 2000
MAX_MEMBERS = 100_000
_MAX_RATIO, _RATIO_FROM_MB = 200, 5  # real text packs to a tenth or a fiftieth
_ENCRYPTED, _NAMED_IN_UTF_8 = 0x1, 0x800
_NAME_BYTES = 240


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not path.is_dir()


def unpack(archive: Path, scratch: Path) -> Listing:
    """A YatError's message is meant to follow the archive's name."""
    if not archive.is_file():
        raise YatError("there is no such file. Check the path.")
    scratch.mkdir(parents=True)
    room = _Room()
    _unpack(archive, scratch, room)
    if all(map(is_zip, parts := sorted(scratch.iterdir()))):  # Notion wraps the parts of an export in one more
        for part in parts:
            _unpack(part, scratch, room)
            part.unlink()
    return list_folder(scratch, scratch)


class _Room:
    def __init__(self) -> None:
        self._bytes = self._members = 0

    def take(self, members: list[ZipInfo], packed: int) -> None:
        size = sum(member.file_size for member in members)
        self._bytes, self._members = self._bytes + size, self._members + len(members)
        if self._members > MAX_MEMBERS:
            raise YatError(f"it holds more than the limit of {MAX_MEMBERS:,} files. Unpack it, and name a folder.")
        if self._bytes > MAX_UNPACKED_MB * 1_000_000 or size > max(_RATIO_FROM_MB * 1_000_000, _MAX_RATIO * packed):
            raise YatError(
                f"it unpacks past the limit of {MAX_UNPACKED_MB:,} MB, or of {_MAX_RATIO} times its size. "
                "Unpack it, and name a folder."
            )


def _unpack(archive: Path, scratch: Path, room: _Room) -> None:
    try:
        with ZipFile(archive) as zip_file:
            members = [member for member in zip_file.infolist() if not member.filename.endswith(("/", "\\"))]
            room.take(members, archive.stat().st_size)
            if any(member.flag_bits & _ENCRYPTED for member in members):
                raise YatError("it is protected by a password. Unpack it, and name the folder.")
            for member in members:
                target = _free(scratch.joinpath(*_parts(member)))
                target.parent.mkdir(parents=True, exist_ok=True)
                with zip_file.open(member) as packed, target.open("xb") as file:  # which stops at the stated size
                    shutil.copyfileobj(packed, file)
    except (BadZipFile, EOFError, LZMAError, NotImplementedError, UnicodeError, zlib.error):
        raise YatError("it is damaged, or is no ZIP file. Download or export it again.") from None


def _parts(member: ZipInfo) -> Iterator[str]:
    """Its path, which cannot lead out of the folder."""
    name = member.filename
    if not member.flag_bits & _NAMED_IN_UTF_8:
        with suppress(UnicodeError):  # macOS and Linux write UTF-8, and do not say so
            name = name.encode("cp437").decode()
    for part in name.replace("\\", "/").split("/"):
        if part.strip(". "):
            kept = "".join("_" if letter in '<>:"|?*' or letter < " " else letter for letter in part)
            yield kept.encode()[-_NAME_BYTES:].decode(errors="ignore")


def _free(path: Path) -> Path:
    """Two members may have one name, or names that differ only in case."""
    free, number = path, 1
    while free.exists():
        free = path.with_stem(f"{path.stem} {(number := number + 1)}")
    return free
