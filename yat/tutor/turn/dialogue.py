"""The messages of a lesson as its model has seen them, kept within what that model can take."""

import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from yat.errors import YatError
from yat.model.abilities import Abilities
from yat.model.client import ModelClient
from yat.model.images import FIGURE_PIXELS, image_block
from yat.model.request import Json, text_block, text_in, tokens_in
from yat.rules.mastery.practice import Asked
from yat.text.tokens import shorten
from yat.tutor.turn.events import Event
from yat.tutor.turn.screen_log import ScreenLog, picture_name

HISTORY_TOKENS = 16_000  # of earlier turns
TURN_TOKENS = 14_000  # of this one, past which the model has to reply with what it has
_SMALL_CONTEXT = 12_000  # tokens; the full instructions and the tools take a third of that
_REPLY_SHARE = 0.15  # of a context
_OLD_PARAGRAPH_CHARS = 240
_MOST_PICTURES = 4  # in one message
_THOUGHTS = ("thinking", "redacted_thinking")


def _is_small(client: ModelClient) -> bool:
    """Whether the model's context is too small for the full instructions."""
    return (client.abilities().context_tokens or _SMALL_CONTEXT) < _SMALL_CONTEXT


def can_use_tools(client: ModelClient) -> bool:
    return client.abilities().tools and not _is_small(client)


def _what_was_said(exchange: list[Json]) -> list[Json]:
    """A turn as its screen, the learner's words and the reply, with no instructions, pictures or tools' results."""
    note, words = exchange[0]["content"][0], exchange[0]["content"][-1]
    screen = "".join(re.findall(r"<screen>(.*?)</screen>", note["text"], re.DOTALL)).strip()
    brief = "\n\n".join(shorten(paragraph, _OLD_PARAGRAPH_CHARS) for paragraph in screen.split("\n\n"))
    said = {"role": "user", "content": [text_block(f"<engine><screen>{brief}</screen></engine>"), words]}
    reply = "\n\n".join(filter(None, (text_in(one["content"]) for one in exchange if one["role"] == "assistant")))
    return [said, *[{"role": "assistant", "content": [text_block(reply)]}] * bool(reply)]


@dataclass
class Dialogue:
    """It is appended to for as long as it can be, which keeps the cache warm and the model's thinking valid."""

    client: ModelClient
    prompt_version: str
    system: str = ""
    abilities: Abilities | None = None  # that `system` and the messages were made for
    exchanges: list[list[Json]] = field(default_factory=list)  # the messages of each turn
    tools: list[Json] = field(default_factory=list)
    dropped: int = 0  # turns
    screen: ScreenLog = field(default_factory=ScreenLog)
    unanswered: list[Json] | None = None  # the message of a turn that failed, for /retry
    learners_work: deque[str] = field(default_factory=lambda: deque(maxlen=8))  # what tools lately showed of it
    is_in_claude_code: bool = False  # Claude Code holds the messages, so the model's calls are not among these
    last_reply: str = ""  # if nothing has been asked or uncovered since
    _replies: deque[tuple[str, str]] = field(default_factory=lambda: deque(maxlen=8))  # each after its question

    @property
    def messages(self) -> list[Json]:
        return [message for exchange in self.exchanges for message in exchange]

    @property
    def is_brief(self) -> bool:
        return _is_small(self.client)

    @property
    def has_tools(self) -> bool:
        return can_use_tools(self.client)

    @property
    def room(self) -> int:
        """The tokens that the earlier turns and this one may take together."""
        most, context = HISTORY_TOKENS + TURN_TOKENS, self.client.abilities().context_tokens
        return (
            min(most, round(context * (1 - _REPLY_SHARE)) - tokens_in([self.system, self.tools])) if context else most
        )

    def fit(self, system: str) -> None:
        """Takes up what the model is now known to be able to do. Of the earlier turns, only their words are kept."""
        self.system, self.abilities = system, self.client.abilities()
        self._drop_blocks(("image", "tool_use", "tool_result", *_THOUGHTS))
        self.unanswered = self.unanswered and [block for block in self.unanswered if block["type"] == "text"]

    def make_room(self) -> None:
        """Cuts the oldest turns down to what was said, and then drops them. Half is freed, to keep the cache."""
        budget = min(HISTORY_TOKENS, self.room * HISTORY_TOKENS // (HISTORY_TOKENS + TURN_TOKENS))
        if tokens_in(self.exchanges) > budget:
            self._drop_blocks(_THOUGHTS)
            for place in range(len(self.exchanges)):
                if tokens_in(self.exchanges) > budget // 2:
                    self.exchanges[place] = _what_was_said(self.exchanges[place])
            while self.exchanges and tokens_in(self.exchanges) > budget // 2:
                del self.exchanges[0]
                self.dropped += 1

    @property
    def turn_room(self) -> int:
        return min(TURN_TOKENS, self.room - tokens_in(self.exchanges))

    def mount(self, tools: list[Json]) -> None:
        if tools != self.tools:
            self._drop_blocks(_THOUGHTS)
            self.tools = tools

    def _drop_blocks(self, types: Collection[str]) -> None:
        """The API refuses a thinking block once anything that came before it has changed."""
        self.exchanges = [
            [
                message | {"content": kept}
                for message in turn
                if (kept := [block for block in message["content"] if block["type"] not in types])
            ]
            for turn in self.exchanges
        ]

    def last_told(self, tag: str) -> str:
        """The latest `<tag>…</tag>` in the engine's notes that the model still has."""
        found = re.findall(rf"<{tag}>.*?</{tag}>", "\n".join(self._texts_sent()), re.DOTALL)
        return found[-1] if found else ""

    def has_seen(self, text: str) -> bool:
        return any(text in sent for sent in self._texts_sent())

    def new_pictures(self, files: Sequence[Path]) -> list[Json]:
        """The last few that the model has yet to see, each after its name."""
        if not self.client.abilities().vision or self.is_brief:
            return []
        sent, blocks = set(self._texts_sent()), []
        for file in [file for file in dict.fromkeys(files) if picture_name(file) not in sent][-_MOST_PICTURES:]:
            with suppress(YatError, OSError):  # an SVG has to do with its caption
                blocks += [text_block(picture_name(file)), image_block(file.read_bytes(), FIGURE_PIXELS)]
        return blocks

    def _texts_sent(self) -> Iterator[str]:
        for block in (block for message in self.messages if message["role"] == "user" for block in message["content"]):
            inner = block.get("content", [block])
            yield from [inner] if isinstance(inner, str) else (one["text"] for one in inner if one["type"] == "text")

    def watch(self, event: Event) -> None:
        self.screen.watch(event)
        if event.metadata.get("style") == "question":
            self.last_reply = ""

    def note_reply(self, asked: Asked | None, text: str, *, is_last_word: bool) -> None:
        self.last_reply = text * is_last_word
        self._replies.append((asked.question.id if asked else "", text))

    def replies_on(self, asked: Asked | None) -> list[str]:
        """What the model has lately said while this question was open."""
        return [text for question, text in self._replies if asked and question == asked.question.id]
