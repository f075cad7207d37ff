"""Calls the Messages API through the anthropic SDK, and explains each way in which a call can fail."""

import json
from collections.abc import Callable
from functools import cache
from ssl import SSLContext
from typing import Any

import anthropic
import httpx2
from anthropic.types import Message

from yat.home.settings import ANTHROPIC_URL, API_KEY_VARIABLE, Settings
from yat.model.request import Incomplete, Json, ModelError, Rejected, Request, TooLong, Unusable
from yat.text.tokens import shorten

_CACHED = {"cache_control": {"type": "ephemeral"}}
# The SDK trusts the shape of a stream, and trips in all these ways over one that is not the Messages API's.
MALFORMED = (anthropic.AnthropicError, AttributeError, LookupError, RuntimeError, TypeError, ValueError)
_CUT_SHORT = "The model's reply was cut short: the connection ended before it did."


_WORKSPACE = "anthropic-workspace-id"


class _Sdk(anthropic.Anthropic):
    """Drops the headers in ANTHROPIC_CUSTOM_HEADERS, which are another program's and may hold its credentials.

    The SDK has no switch for this, and reads the variable again for each copy that it makes of itself.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # Anthropic refuses a personal API key that names no workspace.
        wanted = [_WORKSPACE] if str(self.base_url).rstrip("/") == ANTHROPIC_URL else []
        self._custom_headers = {name: value for name, value in self._custom_headers.items() if name.lower() in wanted}


@cache
def _tls_context(trust_env: bool) -> SSLContext:
    """Reading the system's certificates is most of the time that a new client takes."""
    return httpx2.create_ssl_context(trust_env=trust_env)


class MessagesApi:
    def __init__(self, settings: Settings, api_key: str) -> None:
        self._settings, self._api_key = settings, api_key
        timeout = anthropic.Timeout(settings.timeout_seconds, connect=5)
        address = settings.base_url or ANTHROPIC_URL
        # A proxy only tunnels HTTPS, but would read plain HTTP. A redirect would take the text to another server.
        is_https = address.lower().startswith("https:")
        http = anthropic.DefaultHttpxClient(verify=_tls_context(is_https), trust_env=is_https, follow_redirects=False)
        self.sdk = _Sdk(api_key=api_key, base_url=address, timeout=timeout, http_client=http, open_telemetry=False)
        url = self.sdk.base_url
        self.server = f"{url.scheme}://{url.netloc.decode()}"  # without any password in the address

    def exchange(
        self, request: Request, on_text: Callable[[str], None], on_tokens: Callable[[dict[str, int]], None]
    ) -> list[Json]:
        message: Message | None = None
        timeout = min(request.patience or self._settings.timeout_seconds, self._settings.timeout_seconds)
        sdk = self.sdk.with_options(timeout=timeout, max_retries=0) if request.patience else self.sdk
        try:
            with sdk.messages.stream(**self.arguments(request)) as stream:
                for event in stream:
                    message = stream.current_message_snapshot
                    if event.type == "text":
                        on_text(_encodable(event.text))
                    elif event.type in ("message_start", "message_delta"):
                        on_tokens(tokens_of(message))
        except (anthropic.APITimeoutError, httpx2.TimeoutException):
            raise ModelError(
                f"{self.server} was silent for {timeout:g} seconds. "
                "If it is only slow, raise timeout_seconds in config.toml."
            ) from None
        except anthropic.APIStatusError as error:
            raise (Rejected if error.status_code in (400, 413, 422) else ModelError)(self.explain(error)) from None
        except (anthropic.APIConnectionError, httpx2.HTTPError):
            unreachable = f"Could not reach the model at {self.server}. Check that it is up, and YAT_BASE_URL."
            raise (Incomplete("cut", _CUT_SHORT) if message else ModelError(unreachable)) from None
        except MALFORMED:
            message = None
        if message is None:
            raise ModelError(f"{self.server} did not answer as the Messages API does. Check YAT_BASE_URL.")
        return blocks_of(message)

    def arguments(self, request: Request) -> Json:
        # One cache point after the tools and the system prompt, and one that moves with the conversation.
        *earlier, last = request.messages
        marked = {**last, "content": [*last["content"][:-1], last["content"][-1] | _CACHED]}
        arguments: Json = {
            "model": self._settings.model,
            "max_tokens": request.max_tokens,
            "system": [{"type": "text", "text": request.system} | _CACHED],
            "messages": [*earlier, marked],
        }
        if request.tools:
            arguments["tools"] = request.tools
        return arguments if request.tools_allowed else arguments | {"tool_choice": {"type": "none"}}

    def explain(self, error: anthropic.APIStatusError) -> str:
        body = error.body.get("error") if isinstance(error.body, dict) else None
        details = body if isinstance(body, dict) else {}
        said = _encodable(str(details.get("message") or "no reason given"))
        said = shorten(said.replace(self._api_key, "[key]") if len(self._api_key) > 8 else said, 200)
        status = error.status_code
        if 300 <= status < 400:
            return f"{self.server} redirects to another address ({status}), which yat does not follow. Check base_url."
        if status in (401, 403):
            return f"{self.server} refused the API key ({status}). Check {API_KEY_VARIABLE}."
        if status == 404:
            return f"{self.server} does not serve {self._settings.model!r} (404). Check YAT_MODEL and YAT_BASE_URL."
        if status == 429:
            return f"{self.server} is rate-limiting this API key (429: {said}). Wait a minute."
        if status in (503, 529) or details.get("type") == "overloaded_error":
            return f"The model at {self.server} is overloaded. Wait a minute."
        if 400 <= status < 500:
            return f"{self.server} rejected the request ({status}: {said}). If the lesson is long, start a new one."
        return f"The model at {self.server} failed ({said}). Wait a minute, or check the server's log."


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
        elif block.type in ("thinking", "redacted_thinking"):
            blocks.append(block.to_dict())
    if not any(block["type"] in ("text", "tool_use") for block in blocks):
        raise Incomplete("empty", "The model sent an empty reply.")
    return list(json.loads(_encodable(json.dumps(blocks, ensure_ascii=False))))


def _encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no record and no later request could hold."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
