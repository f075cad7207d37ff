"""What a lookup gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hit:
    location: str
    page_label: str
    section: str
    score: float
    snippet: str
