"""One result of a lookup. It has a module of its own so that importing it loads no numpy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hit:
    location: str
    page_label: str
    section: str
    score: float
    snippet: str
