"""A diagram whose spec has been checked, whether it is a graph or a chart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from yat.rules.research.graph_text import Edge

MAX_SPEC_CHARS = 8000
MAX_LABEL_CHARS = 120


@dataclass(frozen=True)
class Diagram:
    spec: str  # written anew from what was checked, so that nothing unchecked is saved or drawn
    text: str  # how it reads in a terminal
    wording: str  # every word of the model's that is in the spec, for the guard
    rows: list[list[str]] | None = None  # a chart's table, with its header
    nodes: dict[str, str] | None = None  # a graph's labels, by name
    edges: Sequence[Edge] = ()

    @property
    def readings(self) -> list[str]:
        """Its wording as written, and with identifiers such as `queen_cell` or `QueenCell` split into words."""
        return list(dict.fromkeys([self.wording, re.sub("_|(?<=[a-z])(?=[A-Z])", " ", self.wording)]))
