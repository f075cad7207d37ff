"""The types of the memory graph, from harness/memory/schema.toml."""

from pathlib import Path

from yat.home.edited_files import Typed, read_toml, validate
from yat.home.paths import bundled


class NodeType(Typed):
    about: str
    cites: tuple[str, ...] = ()  # kinds of record


class EdgeType(Typed):
    about: str
    source: tuple[str, ...]
    target: tuple[str, ...]


class GraphSchema(Typed):
    nodes: dict[str, NodeType]
    edges: dict[str, EdgeType]
    events: dict[str, NodeType]


def schema_path() -> Path:
    """Always the shipped schema, whatever harness is in use, since the code that publishes the graph must match it."""
    return bundled() / "harness" / "memory" / "schema.toml"


def load_schema() -> GraphSchema:
    return validate(GraphSchema, read_toml(schema_path()), schema_path())
