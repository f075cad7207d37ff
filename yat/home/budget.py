"""The `[budget]` table of config.toml. Money is in US dollars, and a price is for a million tokens."""

from typing import Annotated

from pydantic import Field

from yat.home.edited_files import Typed

_Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]

LOCAL = "local/"  # begins the recorded name of a model that the learner runs


class Price(Typed):
    input: _Dollars
    output: _Dollars
    cache_read: _Dollars | None = None  # left out, these two are Anthropic's standard multiples of `input`
    cache_write: _Dollars | None = None


# From the models' overview pages at platform.claude.com, December 2026. Any other model is unpriced, never guessed.
_LIST_PRICES = {
    "claude-sonnet-5-6": {"input": 2, "output": 10},
    "claude-opus-5-6": {"input": 4, "output": 20},
    "claude-sonnet-5-5": {"input": 2, "output": 10, "cache_read": 0.2, "cache_write": 2.5},
    "claude-opus-5-5": {"input": 4, "output": 20, "cache_read": 0.2, "cache_write": 5},
    # For prompts of up to 100,000 tokens, which yat's limits on history and sources keep to.
    "claude-haiku-5-5": {"input": 0.1, "output": 0.5, "cache_write": 0.125},
}


class Budget(Typed):
    monthly_cap: _Dollars | None = None
    prices: dict[str, Price] = Field(default_factory=dict)  # by model
    batch_discount: float = Field(default=0.5, ge=0, le=1)
    batch_wait_minutes: float = Field(default=20, ge=0, allow_inf_nan=False)

    def price_of(self, model: str) -> Price | None:
        listed = {"input": 0, "output": 0} if model.startswith(LOCAL) else _LIST_PRICES.get(model)
        return self.prices.get(model) or (Price.model_validate(listed) if listed else None)
