"""Finds every copy that the home keeps of a source, or of an env's sources, and reads their text."""

import hashlib
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from yat.errors import YatError
from yat.extract.document import Document
from yat.extract.readers import extract, is_supported
from yat.forget.repeated_words import runs_of
from yat.forget.target import Target
from yat.home.env.env_file import env_names
from yat.home.paths import Home
from yat.records.kinds import SourceAdded
from yat.records.record import Record
from yat.sources.media import free_stem, media_files

_ALIKE = 1 / 3  # of the shorter text's runs of words


class SourceCopies:
    def __init__(self, home: Home, target: Target, records: Sequence[Record]) -> None:
        self._home, self._env = home, target.env or target.name
        added = [(record.env, record.data) for record in records if isinstance(record.data, SourceAdded)]
        owner = {source.file: source.stem for env, source in added if env == self._env}

        def is_target(env: str | None, stem: str) -> bool:
            return env == self._env and (target.what == "env" or stem == target.name)

        self.versions = [source for env, source in added if is_target(env, source.stem)]
        self._in_media, self._others = list[Path](), {s.sha256 for env, s in added if not is_target(env, s.stem)}
        for env in {*env_names(home), self._env}:
            for file, path in media_files(home, env).items():
                if is_target(env, owner.get(file) or free_stem(file, ())):
                    self._in_media.append(path)
                elif path.is_file():
                    self._others.add(_hash(path))
        self._hashes = {source.sha256 for source in self.versions} | {_hash(p) for p in self._in_media if p.is_file()}
        self._kept = sorted((home.root / "media" / ".versions").glob("[!.]*"))

    def files(self) -> list[Path]:
        """The files to delete. A kept copy stays if another source has the same bytes."""
        hashes = (self._hashes | self._unrecorded_edits()) - self._others
        return [*self._in_media, *(path for path in self._kept if _hash_in_name(path) in hashes)]

    def is_shared(self) -> bool:
        return not self._hashes.isdisjoint(self._others)

    @cached_property
    def documents(self) -> list[Document]:
        copies = {_hash(path): path for path in self._in_media if path.is_file()}
        copies |= {_hash_in_name(p): p for p in self._kept if _hash_in_name(p) in self._hashes and is_supported(p)}
        return [document for sha256, path in copies.items() if (document := self._read(sha256, path))]

    @cached_property
    def runs(self) -> set[str]:
        return {run for document in self.documents for page in document.pages for run in runs_of(page.text)}

    def _unrecorded_edits(self) -> set[str]:
        """A file that was edited and then replaced or removed is kept with no record, so only its text tells."""
        found, recorded = set(), self._hashes | self._others
        for path in self._kept:
            sha256 = _hash_in_name(path)
            if sha256 not in recorded and (document := self._read(sha256, path)):
                runs = {run for page in document.pages for run in runs_of(page.text)}
                if len(runs & self.runs) >= _ALIKE * min(len(runs), len(self.runs)) > 0:
                    found.add(sha256)
        return found

    def _read(self, sha256: str, path: Path) -> Document | None:
        encoding = next((source.encoding for source in self.versions if source.sha256 == sha256), None)
        transcript = self._home.transcript(sha256)
        try:
            return extract(path, encoding, cache=transcript if transcript.exists() else None)
        except (YatError, OSError):  # what cannot be read was never quoted
            return None


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _hash_in_name(path: Path) -> str:
    return re.split(r"\W", path.name)[0]
