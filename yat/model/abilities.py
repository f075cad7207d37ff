"""What a model can take in a request."""

from dataclasses import dataclass, replace

from yat.home.settings import StatedAbilities


@dataclass(frozen=True)
class Abilities:
    tools: bool = True
    vision: bool = True
    context_tokens: int | None = None  # for a request and its reply together; None is more than yat ever sends
    reply_tokens: int | None = None  # where a reply has a lower limit of its own

    def overridden(self, stated: StatedAbilities) -> "Abilities":
        return replace(self, **stated.model_dump(exclude_none=True))
