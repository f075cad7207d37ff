"""Adds up a month's model calls over every env, and checks them against the monthly cap."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from yat.home.budget import Budget
from yat.home.paths import Home
from yat.home.settings import Clock, Settings, save_settings
from yat.records.kinds import ModelCalled
from yat.rules import spending
from yat.rules.spending import TOKENS, ModelUsage
from yat.warehouse.connection import Warehouse
from yat.warehouse.unpublished_records import read_tail

_LONGEST_LESSON = timedelta(31)  # the cap is checked before every call, which must not list years of files
_STORED = f"SELECT {', '.join(ModelUsage._fields)} FROM model_usage WHERE month = ?"


def uses_in(home: Home, warehouse: Warehouse, day: date) -> list[ModelUsage]:
    """The usage of the month that `day` is in: the warehouse's, and what was recorded since it was built."""
    month = day.replace(day=1)
    with warehouse.read() as connection:
        tail = read_tail(connection, home.tracker, since=month - _LONGEST_LESSON)
        rows = connection.execute(_STORED, [month]).fetchall() if connection and not tail.from_scratch else []
    new = (record.data for _, _, record in tail.new.entries if record.day.replace(day=1) == month)
    return spending.added_up((call for call in new if isinstance(call, ModelCalled)), map(ModelUsage._make, rows))


def usage_report(home: Home, warehouse: Warehouse, settings: Settings, month: date, today: date) -> dict[str, Any]:
    uses, budget = uses_in(home, warehouse, month), settings.budget
    is_paid = settings.provider != "none" and not settings.service.is_free
    is_in_force = is_paid and month.replace(day=1) == today.replace(day=1)
    return {
        "month": month.isoformat()[:7],
        "rows": [use._asdict() | {"cost": spending.cost(use, budget)} for use in uses],
        **{name: sum(getattr(use, name) for use in uses) for name in ("calls", *TOKENS)},
        "cost": spending.spent(uses, budget),
        "unpriced": spending.unpriced(uses, budget),
        "monthly_cap": budget.monthly_cap,
        "stopped": spending.stop_reason(uses, budget, settings.model) if is_in_force else None,
    }


def set_cap(home: Home, dollars: float | None) -> None:
    save_settings(home, budget={"monthly_cap": dollars})


@dataclass(frozen=True)
class SpendingMeter:
    """Reads the records each time, so that it sees what another lesson or a flow has just spent."""

    home: Home
    warehouse: Warehouse
    clock: Clock
    budget: Budget

    def stop_reason(self, model: str) -> str | None:
        if self.budget.monthly_cap is None:
            return None
        return spending.stop_reason(self._this_month(), self.budget, model)

    def dollars_left(self) -> float:
        cap = self.budget.monthly_cap
        return float("inf") if cap is None else cap - spending.spent(self._this_month(), self.budget)

    def _this_month(self) -> list[ModelUsage]:
        return uses_in(self.home, self.warehouse, self.clock.today())
