"""Turns a server's error into the failure that it stands for, with advice that fits its cause."""

import json
import re
from dataclasses import dataclass
from typing import Literal

from yat.home.services import ANTHROPIC, OPENROUTER, Service
from yat.home.settings import Settings
from yat.model.request import ModelError, Rejected, encodable
from yat.text.patterns import regex
from yat.text.tokens import shorten

Limit = Literal["tools", "vision", "context"]

# The servers share no codes for these causes, and give each under several statuses, so their words decide.
_NO_CREDIT = regex(r"credit balance is too low|insufficient credits")
_SPENDING_CAP = regex(r"api usage limits|enforced_spend_limit_reached|key limit exceeded|openrouter_key_limit")
_LACKS = r"(?:not support|no endpoints found that support)\w*(?: \w+){0,2}"
_LIMITS: dict[Limit, re.Pattern[str]] = {
    "tools": regex(rf"{_LACKS} tool|tools? (?:param|choice) requires"),
    "vision": regex(rf"{_LACKS} (?:image|vision)|image input is not supported|not a multimodal model"),
    "context": regex(r"context[ _](?:length|size|window)|n_ctx|prompt is too long"),
}
_CONTEXT = regex(r"(?:n_ctx|context (?:length|size)|tokens >)[^\d_]{1,12}(\d{3,})")


class KeyRefused(ModelError):
    """The server wants an API key, or another one."""


class NeedsWorkspace(ModelError):
    """The API key is a person's, and so each request has to name a workspace."""


class NotServed(ModelError):
    """The server does not have this model, or not for this API key."""


class Temporary(ModelError):
    """The same request may well succeed in a moment."""

    retry_after: float | None = None  # seconds, if the server said


class OverLimit(Rejected):
    """The server's word that the request is beyond the model. The client makes a `BeyondModel` of it."""

    def __init__(self, message: str, limit: Limit, context_tokens: int | None = None) -> None:
        super().__init__(message)
        self.limit, self.context_tokens = limit, context_tokens


@dataclass(frozen=True)
class Refusal:
    status: int  # 200 for an error that came in mid-stream
    body: object
    settings: Settings
    api_key: str
    model: str

    def error(self) -> ModelError:
        return self._of_account() or self._of_limit() or self._of_status()

    @property
    def _said(self) -> str:
        error = self.body.get("error", self.body) if isinstance(self.body, dict) else None
        said = encodable(str((error.get("message") if isinstance(error, dict) else error) or "no reason given"))
        return shorten(said.replace(self.api_key, "[key]") if len(self.api_key) > 8 else said, 200)

    @property
    def _words(self) -> str:
        """With its codes, and any error of the provider behind it."""
        return json.dumps(self.body, default=str).lower()

    def _of_account(self) -> ModelError | None:
        """These are no `Rejected`, whatever their status, since every other request would fail too."""
        server, billing = self.settings.server, self.settings.service.billing_page
        if _SPENDING_CAP.search(self._words):
            return ModelError(
                f"Your spending limit at {server} is reached ({self._said}). Raise it in {billing}, or wait until "
                "it resets. This is not yat's own monthly_cap."
            )
        if self.status == 402 or _NO_CREDIT.search(self._words):
            return ModelError(
                f"Your account at {server} cannot pay for the call ({self._said}). "
                f"Add credit, or check your payment details, in {billing}."
            )
        if "anthropic-workspace-id" in self._words:
            return NeedsWorkspace(
                f"{server} needs the id of a workspace with this API key ({self._said}). Copy it from Settings, "
                "Workspaces at platform.claude.com, for `yat model setup` or for workspace_id in config.toml."
            )
        return None

    def _of_limit(self) -> ModelError | None:
        for limit, pattern in _LIMITS.items():
            if self.status not in (401, 403, 429) and pattern.search(self._words):
                stated = _CONTEXT.search(self._words)
                message = f"{self.settings.server} rejected the request ({self._said})."
                return OverLimit(message, limit, int(stated[1]) if stated else None)
        return None

    def _of_status(self) -> ModelError:
        status, said, server, service = self.status, self._said, self.settings.server, self.settings.service
        if 300 <= status < 400:
            return ModelError(
                f"{server} redirects to another address ({status}), which yat does not follow. Check base_url."
            )
        if status == 401:
            what = "refused the API key" if self.api_key else "wants an API key"
            return KeyRefused(f"{server} {what} (401). Check {service.key_variable}, or run `yat model setup`.")
        if status == 403:
            return self._forbidden()
        if status == 404:
            return NotServed(
                f"{server} does not serve {self.model!r} (404: {said}). "
                "Check YAT_MODEL and YAT_BASE_URL, or choose a model with `yat model setup`."
            )
        if status == 429:
            return Temporary(f"{server} is rate-limiting this API key (429: {said}). Wait a minute.")
        if status == 529 or "overloaded_error" in self._words:
            return Temporary(f"The model at {server} is overloaded. Wait a minute.")
        if status == 503:
            return Temporary(f"The model at {server} is overloaded or not ready ({said}). Wait a minute.")
        if 400 <= status < 500 and status not in (408, 409):
            kind = Rejected if status in (400, 413, 422) else ModelError
            return kind(f"{server} rejected the request ({status}: {said}). If the lesson is long, start a new one.")
        return Temporary(f"The model at {server} failed ({said}). Wait a minute, or check the server's log.")

    def _forbidden(self) -> ModelError:
        denied, service = f"{self.settings.server} does not allow this call (403: {self._said}).", self.settings.service
        if service == OPENROUTER:  # which gives a 403 for what one request holds
            return Rejected(f"{denied} A moderation filter or a guardrail blocked it. Reword it, or change the model.")
        where = "your organisation's access and workspace at platform.claude.com" if service == ANTHROPIC else "that"
        return NotServed(
            f"{denied} The API key may lack permission for {self.model}, or your network or region may be blocked. "
            f"Check {where}."
        )


def unreachable(settings: Settings) -> Temporary:
    return Temporary(f"Could not reach the model at {settings.server}. {settings.service.to_start}")


def beyond_model(limit: Limit, model: str, service: Service, context_tokens: int | None) -> str:
    if limit == "context":
        return (
            f"The request is too long for {model}, which has room for about {context_tokens:,} tokens. "
            f"{service.for_more_context}"
        )
    what = "use tools" if limit == "tools" else "see pictures"
    return f"{model} cannot {what}. Choose a model that can, with `yat model setup`."
