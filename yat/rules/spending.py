"""Prices model calls, and says whether the monthly cap allows another."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from yat.home.budget import Budget
from yat.records.kinds import ModelCalled

TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
_CACHE_READ, _CACHE_WRITE = 0.1, 1.25  # Anthropic's standard multiples of the input price, for the 5-minute cache


class ModelUsage(NamedTuple):
    """Calls of one purpose, model and way of sending, added up."""

    purpose: str
    model: str
    batch: bool
    calls: int
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


def added_up(calls: Iterable[ModelCalled], earlier: Iterable[ModelUsage] = ()) -> list[ModelUsage]:
    """One for each purpose, model and way of sending."""
    new = (ModelUsage(c.purpose, c.model, c.batch, 1, *(getattr(c, name) for name in TOKENS)) for c in calls)
    counts = defaultdict(list)
    for use in (*earlier, *new):
        counts[use[:3]].append(use[3:])
    return [ModelUsage(*group, *map(sum, zip(*counts[group], strict=True))) for group in sorted(counts)]


def cost(use: ModelUsage, budget: Budget) -> float | None:
    """In dollars. None if tokens were used and the model has no price."""
    price = budget.price_of(use.model)
    if not price:
        return None if any(getattr(use, name) for name in TOKENS) else 0.0
    read = price.input * _CACHE_READ if price.cache_read is None else price.cache_read
    write = price.input * _CACHE_WRITE if price.cache_write is None else price.cache_write
    plain = use.input_tokens * price.input + use.output_tokens * price.output
    cached = use.cache_read_tokens * read + use.cache_write_tokens * write
    return round((plain + cached) / 1_000_000 * (1 - budget.batch_discount * use.batch), 9)


def spent(uses: Collection[ModelUsage], budget: Budget) -> float:
    """The total in dollars, on the models that have a price."""
    return round(sum(cost(use, budget) or 0.0 for use in uses), 9)


def unpriced(uses: Collection[ModelUsage], budget: Budget) -> list[str]:
    return sorted({use.model for use in uses if cost(use, budget) is None})


def stop_reason(this_month: Collection[ModelUsage], budget: Budget, model: str) -> str | None:
    """Why `model` may not be called. A cap that cannot be checked stops calls too."""
    if budget.monthly_cap is None:
        return None
    cap, total = dollars(budget.monthly_cap), spent(this_month, budget)
    if total >= budget.monthly_cap:
        return (
            f"The monthly cap of {cap} is reached ({dollars(total)} spent), so model calls are stopped. "
            "They start again next month, or when you raise monthly_cap in config.toml."
        )
    if unknown := unpriced(this_month, budget) if budget.price_of(model) else [model]:
        return (
            f"The monthly cap of {cap} cannot be enforced, since {unknown[0]} has no price, so model calls are "
            f'stopped. Give its input and output prices under [budget.prices."{unknown[0]}"] in config.toml.'
        )
    return None


def dollars(amount: float) -> str:
    if 0 < amount < 0.0001:
        return "under $0.0001"
    return f"${amount:,.4f}" if 0 < amount < 1 and round(amount, 2) != amount else f"${amount:,.2f}"
