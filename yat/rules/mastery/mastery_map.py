"""The mastery map with the learner's records applied: each point's state, open mistake and suspension."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property

from yat.home.env.point_map import Point, PointMap
from yat.records.kinds import Question
from yat.rules.drafting.notes.senses import told_apart
from yat.rules.mastery.outcomes import Scheduler, Standing, standing
from yat.rules.mastery.practice import Mistake
from yat.rules.mastery.question_bank import id_of, is_of, question_ids, with_prepared
from yat.rules.progress import Progress
from yat.text.card_ids import is_card_id

REST = timedelta(hours=6)  # the least that lies between an answer and its review, however the day's end falls
_BEFORE_EXAM = timedelta(14)


@dataclass(frozen=True)
class PointStatus:
    point: Point
    names: tuple[str, ...]  # every id that its records go by
    requires: tuple[str, ...]
    standing: Standing
    mistake: Mistake | None  # open
    suspended: bool  # so is a point of an omitted chapter, and one of a removed source that was never answered on
    lost_source: bool

    @property
    def name_to_seal(self) -> str:
        """The id to ask its next question under, since a mistake is closed under the id that opened it."""
        return (self.mistake.question.point if self.mistake else None) or self.point.id


class MasteryMap:
    """A view of one moment: make a new one after a record is folded."""

    def __init__(
        self,
        point_map: PointMap,
        progress: Progress,
        scheduler: Scheduler,
        now: datetime | None = None,
        is_in_a_paper: Callable[[str], bool] = lambda _: True,
        exam: date | None = None,
    ) -> None:
        """`is_in_a_paper` says, by its id, whether a paper still has a question. `exam` is one that is to come."""
        self._is_in_a_paper, self.exam = is_in_a_paper, exam
        self._removed, self._now = progress.course.removed_stems(), now
        self.map, self.progress, self.scheduler = point_map, progress, scheduler
        self._points = point_map.by_id
        self._statuses: dict[str, PointStatus] = {}

    def at(self, now: datetime) -> "MasteryMap":
        """The same, later on."""
        later = copy(self)
        later._now = now
        return later

    def __getitem__(self, point: str) -> PointStatus:
        if point not in self._statuses:
            practice, names = self.progress.practice, self._names_of(point)
            imported = next(filter(None, map(self.progress.cards.imported.get, names)), None)
            tracks = tuple(practice.outcomes[name] for name in names if name in practice.outcomes)
            own = self._points[point]
            is_removed = own.stem in self._removed
            self._statuses[point] = PointStatus(
                point=with_prepared(told_apart(own, self.map), self.progress),
                names=names,
                requires=self.map.required_by(self._points[point]),
                standing=standing(tracks, self.scheduler, practice.parameters, imported),
                mistake=next((practice.mistakes[name] for name in names if name in practice.mistakes), None),
                suspended=any(name in practice.suspended for name in names)
                or (self._points[point].stem, self._points[point].unit) in practice.omitted
                or self._waits_for_its_key(self._points[point])
                or self._points[point].stem in self.progress.course.deleted
                or (is_removed and not any(track.tally.is_answered for track in tracks)),
                lost_source=is_removed or self._points[point].lost,
            )
        return self._statuses[point]

    def _waits_for_its_key(self, point: Point) -> bool:
        """A fact's other questions are made from its first, so they wait with it."""
        disputed = self.progress.practice.disputed_keys
        return bool(disputed) and point.kind == "fact" and any(id_of(one) in disputed for one in point.questions[:1])

    def all(self) -> list[PointStatus]:
        return [self[point] for point in self._points]

    def covered(self) -> list[PointStatus]:
        """The points that have been asked at least once."""
        return list(self._covered)

    @cached_property
    def _covered(self) -> list[PointStatus]:
        met = set(filter(None, map(self._current, self.progress.practice.outcomes)))
        return [self[point] for point in sorted(met, key=self.map.places.__getitem__)]

    def find(self, name: str | None) -> PointStatus | None:
        """The point that has this id, or once had it."""
        point = self._current(name or "")
        return self[point] if point else None

    def still_asks(self, question: Question) -> bool:
        """Whether its point still has this question, after any edit or change to its source."""
        if question.paper:
            return self._is_in_a_paper(question.id)
        status = self.find(question.point)
        return is_of(status.point, question) if status else not is_card_id(question.point or "")

    def is_too_soon(self, question_ids: Iterable[str], today: date) -> bool:
        """Whether one of the questions was answered or helped with on an earlier day, yet only hours ago."""
        tried, now = self.progress.practice.tries_by_id(question_ids), self._now
        seen = (moment for tries in tried for day, moment in tries.seen if day < today)
        return now is not None and any(timedelta(0) <= now - moment < REST for moment in seen)

    def aliases(self) -> list[tuple[str, ...]]:
        """The ids of each point that has had more than one."""
        return [names for point in self._points if len(names := self._names_of(point)) > 1]

    def is_carried_over(self, point: str) -> bool:
        """Whether it came from Anki with a day for its review. There are too many to work out each one's status."""
        imported = self.progress.cards.imported.get(point)
        return bool(imported and imported.due)

    @cached_property
    def carried_over(self) -> list[tuple[str, date, int]]:
        """Those of them that are to be asked, and that yat has never asked: each with its day and its interval.

        Every other point is asked before an exam, so one that Anki would leave until after it is brought forward.
        """
        practice, points, exam = self.progress.practice, self._points, self.exam
        left_out = {self._current(name) for name in (*practice.outcomes, *practice.suspended)}
        cards = [
            (name, exam - _BEFORE_EXAM if exam and imported.due >= exam else imported.due, imported.interval)
            for name, imported in self.progress.cards.imported.items()
            if imported.due and name in points and name not in left_out
        ]
        if omitted := set(practice.omitted):
            return [card for card in cards if (points[card[0]].stem, points[card[0]].unit) not in omitted]
        return cards

    def _current(self, name: str) -> str | None:
        return self.map.ids.get(name) or self._heirs.get(name)

    def _names_of(self, point: str) -> tuple[str, ...]:
        return point, *self._points[point].was, *self._inherited.get(point, ())

    @cached_property
    def _heirs(self) -> dict[str, str]:
        return {name: point for point, names in self._inherited.items() for name in names}

    @cached_property
    def _inherited(self) -> dict[str, tuple[str, ...]]:
        """An id that has left the map goes to the card that it became, or to the point that still has its questions."""
        on_map, practice = self.map.ids, self.progress.practice
        inherited = {
            card: tuple(name for name in earlier if name not in on_map)
            for card, earlier in self.progress.cards.earlier_ids.items()
            if card in self._points
        }
        orphans = {name for name in practice.outcomes if name not in on_map and not is_card_id(name)}
        for point in self.map.without_cards if orphans else ():
            tried = practice.tries_by_id(question_ids(point))
            if heirs := sorted(orphans.intersection(name for tries in tried for name in tries.points)):
                inherited[point.id] = tuple(heirs)
                orphans -= set(heirs)
        return inherited
