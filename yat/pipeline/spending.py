"""Says what one run has spent on model calls."""

from collections.abc import Sequence

from yat.home.budget import Budget
from yat.records.kinds import ModelCalled
from yat.rules import spending
from yat.rules.spending import TOKENS
from yat.text.tokens import counted


def spending_lines(calls: Sequence[ModelCalled], budget: Budget) -> list[str]:
    """A line for the summary, if there was any call."""
    if not (uses := spending.added_up(calls)):
        return []
    tokens = sum(getattr(use, name) for use in uses for name in TOKENS)
    failed = sum(call.status != "ok" for call in calls)
    cost = "no price known" if spending.unpriced(uses, budget) else spending.dollars(spending.spent(uses, budget))
    return [f"model: {counted(len(calls), 'call')}{f' ({failed} failed)' * bool(failed)}, {tokens:,} tokens, {cost}"]
