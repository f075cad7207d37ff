"""Opens an Anki package, old or new, within size limits and never unpacked to disk: its collection and its media."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from lzma import LZMAError
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet
from zstandard import ZstdDecompressor, ZstdError

from yat.errors import YatError

MAX_COLLECTION_MB = 500
_MAX_FILE_MB = 50
# The newest first: beside it stands an old one, whose only card asks for a later Anki.
_COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
_DAMAGE = (BadZipFile, DecodeError, EOFError, LZMAError, OSError, RuntimeError, ZstdError, sqlite3.Error, zlib.error)
_STRANGE_VALUES = (AttributeError, LookupError, OverflowError, TypeError, ValueError)  # SQLite holds any in any column


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self._zip, self._members = archive, set(archive.namelist())
        self._collection = next(filter(self._members.__contains__, _COLLECTIONS), _COLLECTIONS[0])
        self._is_packed = self._collection == _COLLECTIONS[0]

    @contextmanager
    def collection(self) -> Iterator[sqlite3.Connection]:
        content = self._read(self._collection, MAX_COLLECTION_MB)
        content[18:20] = b"\1\1"  # says that it has no write-ahead log, which one in memory cannot have
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(content)
            database.text_factory = lambda text: text.decode(errors="replace")
            database.create_collation("unicase", lambda one, other: (one > other) - (one < other))
            database.execute("PRAGMA trusted_schema = OFF")
            if database.execute("SELECT 1 FROM sqlite_master WHERE type = 'view'").fetchone():
                raise sqlite3.DatabaseError  # Anki writes none, and one may run for ever
            yield database

    @cached_property
    def media(self) -> dict[str, str]:
        """The member that holds each file, by the name that the cards use."""
        if "media" not in self._members:
            return {}
        listing = bytes(self._read("media", _MAX_FILE_MB))
        if self._is_packed:
            entries = (field.data for field in UnknownFieldSet(Empty.FromString(listing)))
            names = {str(place): fields_in(entry).get(1, b"").decode() for place, entry in enumerate(entries)}
        else:
            names = json.loads(listing or "{}")
        return {name: member for member, name in names.items() if member in self._members}

    def file(self, name: str) -> bytes:
        return bytes(self._read(self.media[name], _MAX_FILE_MB))

    def _read(self, member: str, most_mb: int) -> bytearray:
        content = bytearray()
        with self._zip.open(member) as file:
            stream: IO[bytes] = ZstdDecompressor().stream_reader(file) if self._is_packed else file
            while piece := stream.read(1 << 20):
                content += piece
                if len(content) > most_mb * 1_000_000:
                    raise YatError(f"a part of it unpacks past the limit of {most_mb} MB. Export fewer decks at once.")
        return content


@contextmanager
def open_package(path: Path) -> Iterator[Package]:
    """Also reports damage that shows only while the caller reads."""
    try:
        with ZipFile(path) as archive:
            yield Package(archive)
    except (*_DAMAGE, *_STRANGE_VALUES) as error:
        raise YatError("it is damaged, or is no Anki package. Export it from Anki again.") from error


def fields_in(message: bytes) -> dict[int, Any]:
    """Of a protocol buffer, by their numbers: each is a number or bytes."""
    return {field.field_number: field.data for field in UnknownFieldSet(Empty.FromString(message))}
