"""GET requests within a time and a size limit, whose token goes to one origin and no other."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from ipaddress import ip_address
from typing import Self

import httpx2

from yat import __version__
from yat.connectors.base import CouldNotCheck
from yat.connectors.limits import Deadline

_MAX_REDIRECTS = 5
_certificates = cache(httpx2.create_ssl_context)  # slow to load


@dataclass(frozen=True)
class HttpResponse:
    status: int
    headers: httpx2.Headers
    body: bytes
    charset: str | None
    next_page: httpx2.URL | None
    moved_to: httpx2.URL | None


def token_in(variable: str) -> str:
    token = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise CouldNotCheck(f"{variable} holds a space or a character that no token has. Copy the token again.")
    return token


def address(text: str) -> httpx2.URL | None:
    try:
        url = httpx2.URL(text.strip())
        return url if url.scheme in ("http", "https") and url.host else None
    except (httpx2.InvalidURL, UnicodeError):
        return None


def is_loopback(url: httpx2.URL) -> bool:
    try:
        return url.host == "localhost" or ip_address(url.host).is_loopback
    except ValueError:
        return False


def is_safe_for_tokens(url: httpx2.URL) -> bool:
    return url.scheme == "https" or is_loopback(url)


@dataclass
class Site:
    """A client for one site. No message quotes an address or a library's error, since either can hold a secret."""

    name: str
    home: httpx2.URL
    credentials: Mapping[str, str]  # headers for the origin of `home` alone
    deadline: Deadline
    max_bytes: int
    may_leave: bool = False  # follow a redirect to another origin, without the credentials

    def __enter__(self) -> Self:
        try:
            # A proxy would read what is sent to loopback in the clear.
            direct = httpx2.HTTPTransport(verify=_certificates()) if is_loopback(self.home) else None
            self._client = httpx2.Client(
                headers={"User-Agent": f"yat/{__version__}"}, verify=_certificates(), transport=direct
            )
        except (ImportError, OSError, ValueError, httpx2.InvalidURL):
            raise CouldNotCheck(
                "The proxy or certificates cannot be used. Check HTTPS_PROXY and SSL_CERT_FILE."
            ) from None
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def get(self, url: httpx2.URL, headers: Mapping[str, str]) -> HttpResponse:
        try:
            return self.deadline.wait_for(lambda: self._follow(url, headers))
        except httpx2.TimeoutException:
            raise self.deadline.missed() from None
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            cause = type(error).__name__
            raise CouldNotCheck(f"{self.name} could not be reached ({cause}). Check your connection.") from None

    def _follow(self, url: httpx2.URL, headers: Mapping[str, str]) -> HttpResponse:
        for _ in range(_MAX_REDIRECTS + 1):
            is_home = (url.scheme, url.host, url.port) == (self.home.scheme, self.home.host, self.home.port)
            if not (is_home or self.may_leave):
                raise CouldNotCheck(f"{self.name} pointed to another site, where yat does not go. Check your network.")
            is_trusted = is_home and is_safe_for_tokens(url)
            reply = self._request(url, {**headers, **(self.credentials if is_trusted else {})})
            if not reply.moved_to:
                return reply
            url = reply.moved_to
        raise CouldNotCheck(f"{self.name} redirects without end. Check the address.")

    def _request(self, url: httpx2.URL, headers: Mapping[str, str]) -> HttpResponse:
        with self._client.stream("GET", url, headers=headers, timeout=self.deadline.left) as response:
            body = bytearray()
            for chunk in response.iter_bytes():
                self.deadline.check()
                body += chunk
                if len(body) > self.max_bytes:
                    raise CouldNotCheck(
                        f"{self.name} sent more than the limit of {self.max_bytes / 1e6:g} MB. Name something smaller."
                    )
        next_page = url.join(response.links["next"]["url"]) if "next" in response.links else None
        moved_to = url.join(response.headers["location"]) if response.has_redirect_location else None
        return HttpResponse(
            response.status_code, response.headers, bytes(body), response.charset_encoding, next_page, moved_to
        )
