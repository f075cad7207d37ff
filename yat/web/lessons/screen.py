"""What is on a lesson's screen, and the file that keeps it. The records hold all that counts."""

from datetime import datetime, timedelta
from itertools import takewhile
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from yat.home.paths import Home, write_whole
from yat.home.settings import Clock
from yat.records.redaction import without_api_keys
from yat.study.lesson_state import LessonState
from yat.tutor.turn.events import Event
from yat.web.lessons.controls import Controls

QUOTED = ("passage", "code")
_KEPT = 60  # exchanges
_NIGHT = timedelta(hours=1)


class Place(NamedTuple):
    location: str
    cited: list[str]


class Exchange(BaseModel):
    """A message, and all that came of it."""

    said: str | None = None  # None in an opener
    events: list[Event] = []
    citations: dict[str, str] = {}  # by location, as people write it
    is_covered: bool = False  # its passage, which the learner had to read
    is_kept: bool = False
    place: Place | None = None  # that the book beside it is at
    is_book_open: bool = False
    looks: int = 0  # that the learner has agreed to pay for

    @property
    def passage(self) -> Event | None:
        """The heading of a passage that comes ahead of its question."""
        return next((event for event in self.events if event.metadata.get("to_read")), None)

    @property
    def is_being_read(self) -> bool:
        return self.passage is not None and not (self.is_covered or self.is_kept)

    @property
    def hides_a_question(self) -> bool:
        """A stretch of a read-along has none behind it."""
        return self.is_being_read and bool(self.passage and not self.passage.metadata.get("alone"))

    def quoted_after(self, heading: Event) -> list[Event]:
        following = self.events[self.events.index(heading) + 1 :]
        return list(takewhile(lambda event: event.metadata.get("style") in QUOTED, following))

    def cover(self) -> None:
        if self.is_being_read:
            self.is_covered, self.is_book_open = True, False


class Screen(LessonState):
    lesson: str = ""
    turn: int = 0
    last_turn_at: datetime
    exchanges: list[Exchange]
    count: int = 0  # of the messages, by which a tab that has fallen behind is known
    controls: Controls = Controls()

    @property
    def latest(self) -> Exchange:
        return self.exchanges[-1]

    @property
    def version(self) -> str:
        return f"{self.lesson}-{self.count}"

    def add(self, said: str | None) -> None:
        self.latest.cover()
        self.exchanges.append(Exchange(said=said and without_api_keys(said)))
        self.count += 1

    def cited_by(self, name: str) -> list[str]:
        """The texts of the citation in hand, `now`, or of a heading, by its exchange's number and its place there."""
        if name == "now":
            return self.latest.place.cited if self.latest.place else []
        first = self.count + 1 - len(self.exchanges)
        return [
            quoted.content
            for number, exchange in enumerate(self.exchanges, start=first)
            for place, event in enumerate(exchange.events)
            if name == f"{number}.{place}"
            for quoted in exchange.quoted_after(event)
        ]

    def is_stale(self, clock: Clock) -> bool:
        """A lesson that runs across the end of the day goes on, and one that was left overnight does not."""
        last, now = self.last_turn_at, clock.now()
        return clock.day(last) != clock.day(now) and now - last > _NIGHT


class SavedScreen:
    def __init__(self, home: Home, env: str) -> None:
        self._path = home.web_lesson(env)
        self._mark = self._path.with_suffix(".shown")

    def mark_as_shown(self) -> None:
        """Any erasure deletes the mark, which is how a server learns to drop the screen that it has in memory."""
        self._mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._mark.touch(0o600)

    @property
    def may_be_erased(self) -> bool:
        return not self._mark.exists()

    def load(self, clock: Clock) -> Screen | None:
        try:
            screen = Screen.model_validate_json(self._path.read_bytes())
        except (FileNotFoundError, ValidationError):  # as another release may have written it
            return None
        return screen if screen.exchanges and not screen.is_stale(clock) else None

    def save(self, screen: Screen) -> None:
        latest = screen.model_copy(update={"exchanges": screen.exchanges[-_KEPT:]})
        write_whole(self._path, without_api_keys(latest.model_dump_json(fallback=str)).encode())

    def drop(self) -> None:
        self._path.unlink(missing_ok=True)
