"""Extracts a file once for all the homes that hold it, whichever process or machine comes to it first."""

import json
import os
import secrets
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter

from yat.extract.document import Document
from yat.extract.extras import is_installed
from yat.extract.readers import extract
from yat.home.code_version import code_checksum
from yat.home.paths import write_whole

_TALLY = ".extracted"


@dataclass
class _Entry:
    document: Document
    transcript: str | None  # each home keeps its own, so that its rebuild needs no model


_ENTRY = TypeAdapter(_Entry)


class SharedExtractions:
    """A cache of extractions in one folder. A failure is not cached, since it may be one worker's lack of memory."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.reused = 0  # by this object

    def extract(self, path: Path, digest: str, encoding: str | None, transcript: Path) -> Document:
        own = _text_of(transcript)
        # A home's own transcript is an input, and one learner's edit of it must not reach another.
        inputs = [digest, path.suffix.lower(), encoding, own, code_checksum("extract", "text")]
        inputs += [str(is_installed("ocr")), os.environ.get("YAT_WHISPER_MODEL")]
        file = self._folder / f"{sha256(json.dumps(inputs).encode()).hexdigest()}.json"
        # The system frees the lock of a worker that is killed, and an entry appears whole or not at all.
        with FileLock(file.with_suffix(".lock")):
            if not file.exists():
                document = extract(path, encoding, cache=transcript)
                write_whole(file, json.dumps(asdict(_Entry(document, _text_of(transcript)))).encode())
                (self._folder / f"{secrets.token_hex(8)}{_TALLY}").touch()
                return document
        entry = _ENTRY.validate_python(json.loads(file.read_bytes()))
        if entry.transcript not in (None, own):
            write_whole(transcript, (entry.transcript or "").encode(errors="surrogateescape"))
        self.reused += 1
        return entry.document

    def count(self) -> int:
        """The extractions that were finished, by any worker, alive or not."""
        return sum(1 for _ in self._folder.glob(f"*{_TALLY}"))


def _text_of(path: Path) -> str | None:
    return path.read_text("utf-8", errors="surrogateescape") if path.is_file() else None
