"""The `[schedules]` table of config.toml, and the times that its crons name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from cronsim import CronSim, CronSimError
from pydantic import field_validator

from yat.home.edited_files import Typed
from yat.text.patterns import regex

OFF = "off"
# Prefect and cronsim each spell "last" and "second Monday" in their own way, and must agree on every time.
_VALUE = r"(\d+|[a-z]{3})"
_TERM = regex(rf"(\*|{_VALUE}(-{_VALUE})?)(/\d+)?", re.IGNORECASE)
_ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Cron:
    """Five fields, or six with the seconds last, as Prefect reads them.

    Times are on the wall clock of `zone`, or of the machine. When summer time repeats one it counts once, and when
    it skips one the run comes as much later as the clocks moved.
    """

    text: str
    zone: tzinfo | None

    @property
    def takes_either_day(self) -> bool:
        """Cron's own rule: a day of the month and a weekday are alternatives only if neither starts with a star."""
        fields = self.text.split()
        return not (fields[2].startswith("*") or fields[4].startswith("*"))

    def last(self, now: datetime) -> datetime:
        wall = now + max(self._offsets_around(now)) + timedelta(seconds=1)
        return next(time for time in self._times(wall, reverse=True) if time <= now)

    def next(self, now: datetime) -> datetime:
        wall = now + min(self._offsets_around(now))
        return next(time for time in self._times(wall, reverse=False) if time > now)

    def _offsets_around(self, now: datetime) -> list[timedelta]:
        return [moment.astimezone(self.zone).utcoffset() or timedelta() for moment in (now, now - timedelta(days=1))]

    def _times(self, wall: datetime, *, reverse: bool) -> Iterator[datetime]:
        fields = self.text.split()
        for time in CronSim(" ".join(fields[5:] + fields[:5]), wall.astimezone(UTC).replace(tzinfo=None), reverse):
            yield datetime.fromtimestamp(time.replace(tzinfo=self.zone).timestamp(), UTC)


class Schedules(Typed):
    nightly: str = "0 3 * * *"
    retro: str = "0 4 * * 1"
    evals: str = "0 5 * * 1"

    @field_validator("*")
    @classmethod
    def _cron_or_off(cls, text: str) -> str:
        if text.lower() == OFF:
            return OFF
        if fault := _fault_in(text):
            raise ValueError(
                f'{text!r} {fault}. Write minute, hour, day, month and weekday, as in "0 3 * * *", or "{OFF}".'
            )
        return " ".join(text.split())

    def crons(self, zone: tzinfo | None) -> dict[str, Cron]:
        """The cron of each flow that is not off, in the order in which missed flows run."""
        return {flow: Cron(text, zone) for flow, text in self if text != OFF}


def _fault_in(text: str) -> str | None:
    fields = text.split()
    if len(fields) not in (5, 6) or not all(_TERM.fullmatch(term) for field in fields for term in field.split(",")):
        return "is no cron expression"
    try:
        Cron(text, UTC).next(_ANY_TIME)
    except CronSimError as error:
        return f"has a {str(error).lower()}"
    except StopIteration:
        return "names a day that never comes"
    return None
