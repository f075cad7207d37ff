"""GET requests within a time and a size limit, whose token goes to one origin and no other."""

import os
import re
import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from ipaddress import ip_address
from typing import Self

import httpx2

from yat import __version__
from yat.connectors.base import CouldNotCheck
from yat.connectors.http.routes import CheckedRoutes, Network, unusable_settings
from yat.connectors.limits import Deadline

_certificates = cache(httpx2.create_ssl_context)  # slow to load


@dataclass(frozen=True)
class HttpResponse:
    url: httpx2.URL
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
    max_redirects: int = 5
    network: Network | None = None  # if given, no redirect may lead to a private address

    def __enter__(self) -> Self:
        try:
            # A proxy would read what is sent to loopback in the clear.
            direct = httpx2.HTTPTransport(verify=_certificates()) if is_loopback(self.home) else None
            checked = CheckedRoutes(self.home, _certificates, self.network) if self.network else None
            self._client = httpx2.Client(
                headers={"User-Agent": f"yat/{__version__}"}, verify=_certificates(), transport=checked or direct
            )
        except (ImportError, OSError, ValueError, httpx2.InvalidURL):
            raise unusable_settings() from None
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def get(self, url: httpx2.URL, headers: Mapping[str, str]) -> HttpResponse:
        try:
            return self.deadline.wait_for(lambda: self._follow(url, headers))
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError, OverflowError) as error:
            if isinstance(error, httpx2.TimeoutException) and not (self.network and self.deadline.left):
                raise self.deadline.missed() from None
            if fault := _certificate_fault(error):
                raise CouldNotCheck(
                    f"{self.name} has a certificate that cannot be trusted ({fault}). "
                    "If your school or firm signs its own, name its certificate in SSL_CERT_FILE."
                ) from None
            cause = type(error).__name__
            raise CouldNotCheck(f"{self.name} could not be reached ({cause}). Check your connection.") from None

    def _follow(self, url: httpx2.URL, headers: Mapping[str, str]) -> HttpResponse:
        for _ in range(self.max_redirects + 1):
            is_home = (url.scheme, url.host, url.port) == (self.home.scheme, self.home.host, self.home.port)
            if not (is_home or self.may_leave):
                raise CouldNotCheck(f"{self.name} pointed to another site, where yat does not go. Check your network.")
            is_trusted = is_home and is_safe_for_tokens(url)
            if self.network:  # the client would send a password that is in the address, even in the clear
                url = url.copy_with(userinfo=b"")
            reply = self._request(url, {**headers, **(self.credentials if is_trusted else {})})
            if not reply.moved_to:
                return reply
            url = reply.moved_to
        raise CouldNotCheck(f"{self.name} redirects without end. Check the address.")

    def _request(self, url: httpx2.URL, headers: Mapping[str, str]) -> HttpResponse:
        with self._client.stream("GET", url, headers=headers, timeout=self.deadline.left) as response:
            body, stated = bytearray(), response.headers.get("content-length", "")
            if re.fullmatch("[0-9]{1,20}", stated) and int(stated) > self.max_bytes:
                raise self._too_large()
            for chunk in response.iter_bytes():
                self.deadline.check()
                body += chunk
                if len(body) > self.max_bytes:
                    raise self._too_large()
        next_page = url.join(response.links["next"]["url"]) if "next" in response.links else None
        moved_to = url.join(response.headers["location"]) if response.has_redirect_location else None
        return HttpResponse(
            url, response.status_code, response.headers, bytes(body), response.charset_encoding, next_page, moved_to
        )

    def _too_large(self) -> CouldNotCheck:
        limit = f"{self.max_bytes / 1e6:g} MB"
        return CouldNotCheck(f"{self.name} sent more than the limit of {limit}. Name something smaller.")


def _certificate_fault(error: BaseException | None) -> str:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return (getattr(error, "verify_message", None) or "it did not verify").rstrip(".") if error else ""
