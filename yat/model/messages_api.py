"""Calls the Messages API through the anthropic SDK, and explains each way in which a call can fail."""

import json
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import anthropic
import httpx2
from anthropic.types import Message

from yat.home.services import ANTHROPIC
from yat.home.settings import Settings
from yat.model.connection import WORKSPACE_HEADER, credentials, http_options
from yat.model.refusals import Refusal, Temporary, unreachable
from yat.model.request import Incomplete, Json, ModelError, Request, TooLong, Unusable, encodable

_CACHE_SECONDS = 300
_CACHED = {"cache_control": {"type": "ephemeral"}}
# The SDK trusts the shape of a stream, and trips in all these ways over one that is not the Messages API's.
MALFORMED = (anthropic.AnthropicError, AttributeError, LookupError, RuntimeError, TypeError, ValueError)
_CUT_SHORT = "The model's reply was cut short: the connection ended before it did."


class _Sdk(anthropic.Anthropic):
    """Drops the headers in ANTHROPIC_CUSTOM_HEADERS, which are another program's and may hold its credentials.

    The SDK has no switch for this, and reads the variable again for each copy that it makes of itself.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        own = dict(options["default_headers"])
        # Anthropic refuses a personal API key that names no workspace.
        if str(self.base_url).rstrip("/") == ANTHROPIC.address and WORKSPACE_HEADER not in own:
            own |= {name: value for name, value in self._custom_headers.items() if name.lower() == WORKSPACE_HEADER}
        self._custom_headers = own


class MessagesApi:
    def __init__(self, settings: Settings, api_key: str) -> None:
        self._settings, self._api_key = settings, api_key
        self.server, self.model = settings.server, settings.model
        self._last_sent: dict[int, float] = {}  # when, by the hash of a model and a system prompt
        self.sdk = _Sdk(
            api_key=api_key or "none",  # given none, the SDK would look for one in the environment and on disk
            base_url=settings.address,
            default_headers=credentials(settings, api_key),
            timeout=anthropic.Timeout(settings.silence_seconds, connect=5),
            http_client=anthropic.DefaultHttpxClient(**http_options(settings)),
            open_telemetry=False,
        )
        self._sdk_with_one_try = self.sdk.with_options(max_retries=0)  # the client retries, in a way that Stop can end

    def exchange(
        self, model: str, request: Request, on_text: Callable[[str], None], on_tokens: Callable[[dict[str, int]], None]
    ) -> list[Json]:
        message: Message | None = None
        seconds = min(request.patience or self._settings.silence_seconds, self._settings.silence_seconds)
        options: Json = {"timeout": anthropic.Timeout(seconds, connect=min(seconds, 5))}
        if not self._api_key:
            options["extra_headers"] = {"Authorization": anthropic.omit}
        try:
            with self._sdk_with_one_try.messages.stream(**self.arguments(model, request), **options) as stream:
                for event in stream:
                    message = stream.current_message_snapshot
                    if event.type == "text":
                        on_text(encodable(event.text))
                    elif event.type in ("message_start", "message_delta"):
                        on_tokens(tokens_of(message))
        except (anthropic.APITimeoutError, httpx2.TimeoutException) as error:
            if isinstance(error.__cause__, httpx2.ConnectTimeout):
                raise unreachable(self._settings) from None
            advice = " If it is only slow, raise timeout_seconds in config.toml." * (seconds != request.patience)
            raise ModelError(f"{self.server} was silent for {seconds:g} seconds.{advice}") from None
        except anthropic.APIStatusError as error:
            raise self.failure(error, model) from None
        except (anthropic.APIConnectionError, httpx2.HTTPError):
            raise (Incomplete("cut", _CUT_SHORT) if message else unreachable(self._settings)) from None
        except MALFORMED:
            message = None
        if message is None:
            raise ModelError(f"{self.server} did not answer as the Messages API does. Check YAT_BASE_URL.")
        return blocks_of(message)

    def arguments(self, model: str, request: Request) -> Json:
        """Writing to the cache costs a quarter more, so only what is likely to be read again is marked for it."""
        system: Json = {"type": "text", "text": request.system}
        messages = list(request.messages)
        if self._is_repeated(model, request.system) or not request.one_off:
            system |= _CACHED
        if not request.one_off:  # this mark moves with the conversation
            *earlier, last = messages[-1]["content"]
            messages[-1] = messages[-1] | {"content": [*earlier, last | _CACHED]}
        arguments: Json = {"model": model, "max_tokens": request.max_tokens, "system": [system], "messages": messages}
        if request.tools:
            arguments["tools"] = request.tools
            if not request.tools_allowed:
                arguments["tool_choice"] = {"type": "none"}
        return arguments

    def failure(self, error: anthropic.APIStatusError, model: str) -> ModelError:
        failure = Refusal(error.status_code, error.body, self._settings, self._api_key, model).error()
        if isinstance(failure, Temporary):
            failure.retry_after = _retry_after(error.response.headers)
        return failure

    def _is_repeated(self, model: str, system: str) -> bool:
        """A system prompt that comes twice in a short time is that of a job with many requests."""
        key, now = hash((model, system)), time.monotonic()
        last, self._last_sent[key] = self._last_sent.get(key), now
        return last is not None and now - last < _CACHE_SECONDS


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if (seconds := float(headers[name]) * unit) > 0:
                return seconds
    return None


def tokens_of(message: Message) -> dict[str, int]:
    counts = {
        "input_tokens": "input_tokens",
        "output_tokens": "output_tokens",
        "cache_read_tokens": "cache_read_input_tokens",
        "cache_write_tokens": "cache_creation_input_tokens",
    }
    # Compatible servers leave out what they do not count.
    return {name: getattr(message.usage, field, None) or 0 for name, field in counts.items()}


def blocks_of(message: Message) -> list[Json]:
    if message.stop_reason is None:  # the SDK ends such a stream without an error
        raise Incomplete("cut", _CUT_SHORT)
    if message.stop_reason in ("max_tokens", "model_context_window_exceeded"):
        raise TooLong("cut", "The model's reply was cut short by its length limit.")
    if message.stop_reason == "refusal":
        raise Unusable("The model declined to answer that.")
    blocks: list[Json] = []
    for block in message.content:
        if block.type == "text" and block.text.strip():
            blocks.append({"type": "text", "text": block.text})
        elif block.type == "tool_use":
            blocks.append({"type": "tool_use", "id": block.id, "name": block.name, "input": block.input})
        elif block.type == "thinking":  # only Claude signs it, but the field has to be there
            blocks.append({"type": "thinking", "thinking": block.thinking, "signature": block.signature or ""})
        elif block.type == "redacted_thinking":
            blocks.append(block.to_dict())
    if not any(block["type"] in ("text", "tool_use") for block in blocks):
        raise Incomplete("empty", "The model sent an empty reply.")
    return list(json.loads(encodable(json.dumps(blocks, ensure_ascii=False))))
