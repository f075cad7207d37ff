"""Adds up the model calls of one run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from yat.home.budget import Budget
from yat.records.kinds import ModelCalled
from yat.rules import spending
from yat.rules.spending import TOKENS, ModelUsage
from yat.text.tokens import counted


def uses_of(calls: Iterable[ModelCalled]) -> list[ModelUsage]:
    groups = defaultdict(list)
    for call in calls:
        groups[call.purpose, call.model, call.batch].append((1, *(getattr(call, name) for name in TOKENS)))
    return [ModelUsage(*group, *map(sum, zip(*groups[group], strict=True))) for group in sorted(groups)]


def spending_lines(calls: Sequence[ModelCalled], budget: Budget) -> list[str]:
    """A line for the summary, if there was any call."""
    if not (uses := uses_of(calls)):
        return []
    tokens = sum(getattr(use, name) for use in uses for name in TOKENS)
    failed = sum(call.status != "ok" for call in calls)
    cost = "no price known" if spending.unpriced(uses, budget) else spending.dollars(spending.spent(uses, budget))
    return [f"model: {counted(len(calls), 'call')}{f' ({failed} failed)' * bool(failed)}, {tokens:,} tokens, {cost}"]
