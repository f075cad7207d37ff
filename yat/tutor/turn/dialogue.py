"""The messages of a lesson as its model has seen them, kept within the context budget."""

import json
from collections import deque
from dataclasses import dataclass, field

from yat.model.client import ModelClient
from yat.model.request import Json

HISTORY_CHARS = 48_000  # of earlier turns; about 12,000 tokens
_THOUGHTS = ("thinking", "redacted_thinking")


def size_of(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))


@dataclass
class Dialogue:
    """It is appended to for as long as it can be, which keeps the cache warm and the model's thinking valid."""

    client: ModelClient
    system: str
    prompt_version: str
    exchanges: list[list[Json]] = field(default_factory=list)  # the messages of each turn
    tools: list[Json] = field(default_factory=list)
    dropped: int = 0  # turns
    unseen: list[str] = field(default_factory=list)  # what was on screen since the model last spoke
    unanswered: list[Json] | None = None  # the message of a turn that failed, for /retry
    learners_work: deque[str] = field(default_factory=lambda: deque(maxlen=8))  # what tools lately showed of it
    is_in_claude_code: bool = False  # Claude Code holds the messages, so the model's calls are not among these

    @property
    def messages(self) -> list[Json]:
        return [message for exchange in self.exchanges for message in exchange]

    def make_room(self) -> None:
        """Drops the oldest turns, down to half the budget, so that the cache is lost seldom."""
        if size_of(self.exchanges) > HISTORY_CHARS:
            self._forget_thinking()
            while size_of(self.exchanges) > HISTORY_CHARS // 2:
                del self.exchanges[0]
                self.dropped += 1

    def mount(self, tools: list[Json]) -> None:
        if tools != self.tools:
            self._forget_thinking()
            self.tools = tools

    def _forget_thinking(self) -> None:
        """The API refuses a thinking block once anything that came before it has changed."""
        self.exchanges = [
            [message | {"content": [b for b in message["content"] if b["type"] not in _THOUGHTS]} for message in turn]
            for turn in self.exchanges
        ]
