"""Models how the simulated learner forgets. It knows nothing of yat's review schedule, so it cannot flatter it."""

from dataclasses import dataclass
from datetime import date

_AFTER_READING = 0.8  # the chance of getting a point right at its first try
_AT_BEST = 0.97  # anyone slips
_FIRST_STRENGTH = 2.0
_GROWTH = 2.2  # days of strength gained for each day that a memory was shown to last


@dataclass(frozen=True)
class _Trace:
    practised: date
    strength: float  # the days after which recall has fallen by a tenth


class Memory:
    def __init__(self) -> None:
        self._traces: dict[str, _Trace] = {}

    def __len__(self) -> int:
        return len(self._traces)

    def __contains__(self, point: object) -> bool:
        return point in self._traces

    def chance(self, point: str, today: date) -> float:
        """It decays exponentially from the last practice."""
        trace = self._traces.get(point)
        return _AT_BEST * 0.9 ** ((today - trace.practised).days / trace.strength) if trace else _AFTER_READING

    def practise(self, point: str, today: date, *, recalled: bool) -> None:
        """Recall after a longer gap strengthens more, and a lapse undoes half."""
        trace = self._traces.get(point) or _Trace(today, _FIRST_STRENGTH)
        gained = _GROWTH * min((today - trace.practised).days, trace.strength)
        strength = trace.strength + gained if recalled else max(_FIRST_STRENGTH, trace.strength / 2)
        self._traces[point] = _Trace(today, strength)
