"""Picks the few cards that a quiz or a mock exam chooses among, out of what may be thousands."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import nsmallest

from yat.home.env.point_map import Point
from yat.rules.mastery.practice import Practice
from yat.rules.mastery.question_bank import identity

_TO_A_UNIT = 60  # twice the longest grill, since one card may give another away
_IN_ALL = 600


def with_cards_sampled(points: Iterable[Point], practice: Practice) -> list[Point]:
    """The other points, and then some cards of each unit. Each time that anything has been asked, they are others."""
    others, by_unit = list[Point](), defaultdict[str, list[Point]](list)
    for point in points:
        if not point.is_card:
            others.append(point)
        elif point.id not in practice.suspended:
            by_unit[point.unit].append(point)
    most = max(1, min(_TO_A_UNIT, _IN_ALL // max(1, len(by_unit))))
    samples = (
        nsmallest(most, cards, key=lambda card: identity(card.id, str(practice.count))) for cards in by_unit.values()
    )
    return others + [card for cards in samples for card in cards]
