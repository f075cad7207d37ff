"""What a model can take in a request."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Abilities:
    tools: bool = True
    vision: bool = True
    context_tokens: int | None = None  # for a request and its reply together; None is more than yat ever sends
