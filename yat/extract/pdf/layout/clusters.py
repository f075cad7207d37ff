"""Groups the boxes on a page that touch or nearly touch."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from itertools import product

from yat.extract.document import Box

_TILE = 40  # points; only boxes on one tile are compared
_CROWDED = 60  # boxes; a tile with more is inside one drawing


def hull(boxes: Iterable[Box]) -> Box:
    return reduce(Box.union, boxes)


def clusters(boxes: Iterable[Box], gap: float) -> list[list[Box]]:
    parents = {box: box for box in boxes}

    def root(box: Box) -> Box:
        while parents[box] != box:
            parents[box] = parents[parents[box]]
            box = parents[box]
        return box

    tiles = defaultdict[tuple[int, int], list[Box]](list)
    for box in list(parents):
        columns = range(int((box.left - gap) // _TILE), int(box.right // _TILE) + 1)
        for tile in product(columns[:100], range(int((box.bottom - gap) // _TILE), int(box.top // _TILE) + 1)[:100]):
            others = tiles[tile]
            for other in others[:1] if len(others) > _CROWDED else [one for one in others if box.touches(one, gap)]:
                parents[root(other)] = root(box)
            others.append(box)
    groups = defaultdict[Box, list[Box]](list)
    for box in list(parents):
        groups[root(box)].append(box)
    return list(groups.values())
