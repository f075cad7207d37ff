"""Opens a version of a source that has been replaced or removed, for the citations that were made of it."""

from yat.errors import YatError
from yat.extract.document import Document
from yat.extract.readers import extract
from yat.home.paths import Home
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import load_sources
from yat.warehouse.library import Indexed


class Versions:
    def __init__(self, home: Home, warehouse: Warehouse, env: str) -> None:
        self.home, self.warehouse, self.env = home, warehouse, env
        self._read: dict[str, Document] = {}

    def open(self, stem: str, hash_start: str) -> tuple[Indexed, Document]:
        """It is read from its kept copy each time, since the warehouse holds only current versions."""
        every = load_sources(self.home, self.warehouse, [self.env])[self.env].course.versions
        versions = [version for version in every if version.stem.casefold() == stem.casefold()]
        found = next((version for version in versions if version.sha256.startswith(hash_start)), None)
        if not found:
            raise YatError(f"{stem} has no version {hash_start}. `yat sources versions {stem}` lists them.")
        copy = self.home.version(found.sha256, found.file)
        if found.sha256 not in self._read:
            try:
                self._read[found.sha256] = extract(copy, found.encoding, cache=self.home.transcript(found.sha256))
            except YatError as error:
                raise YatError(f"Could not read {copy}, which is that version of {stem}: {error}") from None
        document = self._read[found.sha256]
        source = Indexed(
            found.stem, found.file, found.sha256, document.title, document.paged, len(document.pages), 0, 0
        )
        return source, document
