"""The base class of a service's API client: its address and token, JSON replies, pagination and rate limits."""

import math
import os
import re
from collections.abc import Iterator, Mapping
from time import sleep
from typing import ClassVar, Self, TypeVar

from pydantic import TypeAdapter, ValidationError

from yat.connectors.base import CouldNotCheck
from yat.connectors.http.site import HttpResponse, Site, address, is_safe_for_tokens, token_in
from yat.connectors.limits import Deadline
from yat.text.tokens import counted

MAX_BYTES = 50_000_000
_LONGEST_WAIT = 5  # seconds; the learner hears of a longer one
_RETRIES = 2
_USUAL_WAIT = 60  # what GitHub and Figma advise when they name none

Shape = TypeVar("Shape")


class Api:
    """The requests of one check to one service. The service's error texts are never shown: they may hold a token."""

    name: ClassVar[str]
    url: ClassVar[str]
    url_variable: ClassVar[str]
    token_variables: ClassVar[tuple[str, ...]]
    token_header: ClassVar[tuple[str, str]] = ("Authorization", "Bearer {}")
    needs_token: ClassVar[bool] = True
    refusals: ClassVar[Mapping[int, str]]  # the cause and the fix, by status
    limit_advice = ""  # added to the message when a rate limit is reached

    def __init__(self) -> None:
        home = address(os.environ.get(self.url_variable, "").strip().rstrip("/") or self.url)
        if not home or not is_safe_for_tokens(home):
            raise CouldNotCheck(f"{self.url_variable} must be an https address, or one on this machine. Correct it.")
        self.token = next(filter(None, map(token_in, self.token_variables)), "")
        if self.needs_token and not self.token:
            variable = self.token_variables[0]
            raise CouldNotCheck(f"{self.name} needs a token. Set {variable}; see docs/guides/projects.md.")
        header, form = self.token_header
        self.deadline = Deadline(self.name)
        self.site = Site(
            self.name, home, {header: form.format(self.token)} if self.token else {}, self.deadline, MAX_BYTES
        )

    def __enter__(self) -> Self:
        self.site.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.site.__exit__()

    def get(self, shape: type[Shape], path: str, **parameters: str) -> Shape:
        return next(self.pages(shape, path, **parameters))

    def pages(self, shape: type[Shape], path: str, **parameters: str) -> Iterator[Shape]:
        """Yields each page of a listing, and requests the next only when it is wanted."""
        url = address(str(self.site.home).rstrip("/") + path)
        url = url and url.copy_merge_params(parameters)
        while url:
            for attempt in range(_RETRIES + 1):
                reply = self.site.get(url, self.headers_for(path))
                if reply.status == 200:
                    break
                sleep(self._pause(reply, attempt))
            try:
                page = TypeAdapter(shape).validate_json(reply.body)
            except ValidationError:
                raise CouldNotCheck(
                    f"The answer from {self.name} is not what its API sends. Check that your network needs no sign-in."
                ) from None
            yield page
            url = reply.next_page

    def headers_for(self, path: str) -> Mapping[str, str]:
        return {}

    def wait_asked(self, reply: HttpResponse, attempt: int) -> float | None:
        """The seconds that a rate-limited reply asks to wait. None if the reply is no rate limit."""
        return number_in(reply, "retry-after", _USUAL_WAIT) if reply.status == 429 else None

    def refusal(self, reply: HttpResponse) -> CouldNotCheck:
        unknown = f"{self.name} failed (HTTP {reply.status}). Try again later."
        return CouldNotCheck(self.refusals.get(reply.status, unknown))

    def _pause(self, reply: HttpResponse, attempt: int) -> float:
        """How long to wait before the next attempt. Raises if there is to be none."""
        wait = self.wait_asked(reply, attempt)
        if wait is None:
            raise self.refusal(reply)
        if attempt == _RETRIES or wait > min(_LONGEST_WAIT, self.deadline.left):
            raise CouldNotCheck(f"{self.name}'s rate limit is reached. Try again in {_span(wait)}.{self.limit_advice}")
        return wait


def number_in(reply: HttpResponse, header: str, otherwise: float) -> float:
    value = reply.headers.get(header, "").strip()
    return int(value) if re.fullmatch("[0-9]{1,12}", value) else otherwise


def _span(seconds: float) -> str:
    unit, size = ("day", 86_400) if seconds > 172_800 else ("hour", 3600) if seconds > 7200 else ("minute", 60)
    return counted(max(1, math.ceil(seconds / size)), unit)
