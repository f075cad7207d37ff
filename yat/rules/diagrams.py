"""What a graph and a chart have in common, once their spec has passed."""

from dataclasses import dataclass

MAX_SPEC_CHARS = 8000
MAX_LABEL_CHARS = 120


@dataclass(frozen=True)
class Diagram:
    spec: str  # written anew from what was checked, so that nothing unchecked is saved or drawn
    text: str  # how it reads in a terminal
    wording: str  # every word of the model's that is in the spec, for the guard
    rows: list[list[str]] | None = None  # a chart's table, with its header
