"""Checks the schema of the memory graph against itself and against the kinds of record."""

from collections.abc import Iterator
from typing import get_args

from yat.home.harness.graph_schema import GraphSchema
from yat.lint.problems import Problem, suggestion
from yat.lint.tables import Table, misfits
from yat.records.kinds import KINDS
from yat.rules.mastery.outcomes import MasteryEvent

# What a publish writes. The types of node follow from the edges.
_WRITTEN = {
    "edges": ("part_of", "requires", "about", "cites"),
    "events": get_args(MasteryEvent.__annotations__["kind"]),
}


def check_schema(table: Table) -> Iterator[Problem]:
    yield from (problem for _, problem in misfits(table, GraphSchema))
    nodes = [str(key[-1]) for key in table.children("nodes")]
    for edge in table.children("edges"):
        for key, name in (*table.words(*edge, "source"), *table.words(*edge, "target")):
            if name not in nodes:
                yield table.problem(key, f"`{name}` is no type of node.{suggestion(name, nodes)}")
    for owner in (*table.children("nodes"), *table.children("events")):
        for key, name in table.words(*owner, "cites"):
            if name not in KINDS:
                yield table.problem(key, f"`{name}` is no kind of record.{suggestion(name, KINDS)}")


def check_complete(table: Table) -> Iterator[Problem]:
    for group, names in _WRITTEN.items():
        for name in names:
            if table.at(group, name) is None:
                yield table.problem((group,), f"[{group}.{name}] is missing, and the nightly run needs it.")
