"""Cuts a long list into pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Paged(Generic[Item]):
    items: Sequence[Item]
    number: int  # from 1
    count: int


def paged(items: Sequence[Item], number: int, size: int) -> Paged[Item]:
    count = max(1, -(-len(items) // size))
    number = min(max(1, number), count)
    return Paged(items[(number - 1) * size : number * size], number, count)
