"""A request to the model, and the ways in which it can fail."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from yat.errors import YatError

Json = dict[str, Any]
# Thinking counts towards both limits.
TURN_TOKENS = 8192  # the reply itself is a few sentences
JSON_TOKENS = 16_384  # a chapter's points run to several thousand
LEAST_REPLY_TOKENS = 256  # a request that leaves less of the context does not fit in it

_CHARS_PER_TOKEN = 3.5  # fewer than English has, since formulas and JSON take more tokens
_PICTURE_TOKENS = 800


class ModelError(YatError):
    """The model gave no complete reply."""


class Unusable(ModelError):
    """The model was paid, but refused, ran out of room or did not reply as asked. A flow never sends that again."""


class Rejected(ModelError):
    """The server would not take this request, and charged nothing. It may well take the job's other requests."""


class BeyondModel(Rejected):
    """The request has tools, pictures or a length that the model cannot take. The client's abilities now say so."""


class Incomplete(ModelError):
    """The reply was empty or cut short. A lesson asks again, and says what was wrong."""

    def __init__(self, fault: Literal["empty", "cut"], message: str) -> None:
        super().__init__(message)
        self.fault = fault


class TooLong(Incomplete, Unusable):
    """The reply reached its length limit, as it would again."""


def is_general(error: ModelError) -> bool:
    """Whether a job's other requests would fail too, as they do when the server is down."""
    return not isinstance(error, Unusable | Incomplete | Rejected)


class Deferred(ModelError):
    """The request waits in a batch. The job goes on to its next request, and is run again once the replies are in."""


@dataclass(frozen=True)
class Request:
    purpose: str
    prompt_version: str
    system: str
    messages: Sequence[Json]
    tools: Sequence[Json]
    tools_allowed: bool = True
    patience: float | None = None  # seconds of silence, with no second try, where someone is waiting to leave
    identity: str = ""  # the part of its first message that no earlier reply can change, so it need not wait for one
    max_tokens: int = TURN_TOKENS
    one_off: bool = False  # no conversation follows, so it is not cached, and its text is handed over only when whole
    for_small_model: bool = False  # set by the client that `ModelClient.small` returns


def user_message(text: str) -> Json:
    return {"role": "user", "content": [text_block(text)]}


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def text_in(blocks: Sequence[Json]) -> str:
    """The words of a reply, without its thinking and its tool calls."""
    return "".join(block["text"] for block in blocks if block["type"] == "text")


def json_in(text: str) -> str:
    """The JSON object in a reply, without any prose or fence around it."""
    return text[text.find("{") : text.rfind("}") + 1]


def encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no record and no later request could hold."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def tokens_in(value: object) -> int:
    """A generous estimate for a request or any part of one. A picture counts as a picture, and not as its bytes."""
    return round(_chars_in(value) / _CHARS_PER_TOKEN)


def chars_for(tokens: int) -> int:
    return round(tokens * _CHARS_PER_TOKEN)


def _chars_in(value: object) -> float:
    if isinstance(value, Request):
        return _chars_in([value.system, value.tools, value.messages])
    if isinstance(value, dict):
        if value.get("type") == "image":
            return _PICTURE_TOKENS * _CHARS_PER_TOKEN
        return sum(len(name) + _chars_in(item) for name, item in value.items() if name != "signature")
    if isinstance(value, list | tuple):
        return sum(map(_chars_in, value))
    return len(str(value).encode(errors="replace"))  # other scripts take more tokens, as they take more bytes
