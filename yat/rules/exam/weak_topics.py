"""Ranks the sections in which the learner has lately missed most."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta

from yat.rules.mastery.mastery_map import MasteryMap, PointStatus
from yat.rules.mastery.practice import Mistake

_LATELY = timedelta(60)
_MOST = 5


@dataclass
class WeakTopic:
    title: str = ""
    points: list[PointStatus] = field(default_factory=list)  # that have been asked
    misses: int = 0
    passes: int = 0

    @property
    def mistakes(self) -> list[Mistake]:
        """The open ones, the latest last."""
        return sorted((status.mistake for status in self.points if status.mistake), key=lambda mistake: mistake.day)

    @property
    def weakness(self) -> float:
        """A miss that is still open counts twice, and one miss in one answer is less sure than three in four."""
        return (self.misses + len(self.mistakes)) / (self.misses + self.passes + 2)


def weak_topics(mastery: MasteryMap, today: date) -> list[WeakTopic]:
    """The weakest first. A topic whose misses are all closed is left out once it has twice as many passes."""
    topics = defaultdict[str, WeakTopic](WeakTopic)
    for status in (status for status in mastery.covered() if not status.suspended):
        topic, outcomes = topics[status.point.topic], status.standing.track.outcomes()
        kinds = [outcome.kind for outcome in outcomes if today - outcome.day <= _LATELY]
        topic.title = status.point.topic
        topic.points.append(status)
        topic.misses += kinds.count("miss")
        topic.passes += sum(kind in ("correct", "passed_gate", "practised") for kind in kinds)
    weak = [topic for topic in topics.values() if topic.mistakes or 2 * topic.misses > topic.passes]
    return sorted(weak, key=lambda topic: -topic.weakness)[:_MOST]
