"""Reads the terms that an env's sources define, once, and if there is time before a verdict needs them."""

import threading

from yat.rules.drafting.book_vocabulary import NamingBlock, namings_in
from yat.rules.grading.terms.vocabulary import Naming
from yat.warehouse.library import Library


class BookNamings:
    def __init__(self, library: Library) -> None:
        self._library, self._lock = library, threading.Lock()
        self._blocks: list[NamingBlock] | None = None
        self._found: list[Naming] | None = None

    def read(self) -> list[Naming]:
        with self._lock:
            if self._found is None:
                self._found = list(namings_in(self._library.naming_blocks() if self._blocks is None else self._blocks))
                self._blocks = []
            return self._found

    def read_ahead(self) -> None:
        """A large vault takes seconds. Only the caller's thread touches the warehouse."""
        if self._found is None and self._blocks is None:
            self._blocks = self._library.naming_blocks()
            threading.Thread(target=self.read, name="read the terms", daemon=True).start()
