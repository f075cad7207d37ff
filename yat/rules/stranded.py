"""Which points have lost their source? A lesson and the warehouse must agree, since those count as suspended."""

from collections.abc import Collection, Iterable

from yat.reading.document import parse_location
from yat.rules.roadmap import Step


def stranded_in(steps: Iterable[Step], removed: Collection[str]) -> set[str]:
    """The points of removed sources, except where a renamed file or a new edition has a chapter for them."""
    points = (point for step in steps if not step.chapter for point in step.points)
    return {point.id for point in points if point.location and parse_location(point.location)[0] in removed}
