"""A formula as it was written, with nothing worked out."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

RELATIONS = ("=", "<", ">", "≤", "≥", "≠")
CONSTANTS = ("π", "e", "i", "∞")


class NotMathematicsError(Exception):
    """It cannot be read, or is too large to work out."""


class Node(NamedTuple):
    kind: str  # number, symbol, + - * / ^ ±, a function's name, set, brackets, union, relation, or list
    parts: tuple["Node", ...] = ()
    text: str = ""  # a number's digits, a symbol's name, or the signs that stand around or between the parts

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def value(self) -> Fraction:
        return Fraction(self.text)

    @property
    def variables(self) -> set[str]:
        return {node.text for node in self.walk() if node.kind == "symbol" and node.text not in CONSTANTS}

    @property
    def is_expression(self) -> bool:
        """Whether it stands for one number."""
        return not any(node.kind in ("set", "brackets", "union", "relation", "list", "±") for node in self.walk())

    def in_one_order(self) -> "Node":
        """The same for two formulas that differ only in the order of their terms and factors."""
        parts = tuple(part.in_one_order() for part in self.parts)
        return self._replace(parts=tuple(sorted(parts)) if self.kind in ("+", "*", "set") else parts)


def number(value: int | str) -> Node:
    return Node("number", text=str(value))


def joined(kind: str, parts: list[Node]) -> Node:
    return Node(kind, tuple(parts)) if len(parts) > 1 else parts[0]
