"""Draws a graph as text: an indented tree if it is a shallow one, and otherwise each node above its arrows."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

_MAX_LEVELS = 6
_ARROWS = {"forward": "─→", "back": "←─", "both": "←→", "none": "──"}


class Edge(NamedTuple):
    tail: str
    head: str
    label: str
    direction: str


def graph_text(labels: Mapping[str, str], edges: Sequence[Edge], groups: Sequence[tuple[str, list[str]]]) -> str:
    shown = {node: " ".join(label.split()) or "•" for node, label in labels.items()}
    leaving = {node: [edge for edge in edges if edge.tail == node] for node in labels}
    heads = {edge.head for edge in edges}
    roots = [node for node in labels if node not in heads]
    is_tree = len(heads) == len(edges) and _reached(roots, leaving) == len(labels)

    def branches(node: str, indent: str) -> Iterator[str]:
        for number, edge in enumerate(leaving[node], start=1):
            fork, rail = ("└", " ") if number == len(leaving[node]) else ("├", "│")
            label = f"─ {' '.join(edge.label.split())} " * bool(edge.label)
            yield f"{indent}{fork}{label}{_ARROWS[edge.direction]} {shown[edge.head]}"
            if is_tree:
                yield from branches(edge.head, f"{indent}{rail}   ")

    tops = roots if is_tree else [node for node in labels if leaving[node] or node in roots]
    lines = [line for node in tops for line in (shown[node], *branches(node, ""))]
    grouped = [f"{' '.join(name.split())}: {', '.join(shown[node] for node in nodes)}" for name, nodes in groups]
    return "\n".join([*lines, *[""] * bool(grouped), *grouped])


def _reached(level: list[str], leaving: Mapping[str, list[Edge]]) -> int:
    """How many nodes lie in the first few levels, given that none has two parents."""
    count = 0
    for _ in range(_MAX_LEVELS):
        count += len(level)
        level = [edge.head for node in level for edge in leaving[node]]
    return count
