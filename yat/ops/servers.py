"""Keeps the address and login of `yat serve`, and checks whether a server answers without loading its client."""

import http.client
import secrets
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

from yat.home.paths import Home, replacing
from yat.warehouse.flow_runs import is_locked

SERVING = "serve"  # the name of the lock that `yat serve` holds
LOOPBACK = ("127.0.0.1", "localhost", "::1")
_TIMEOUT_SECONDS = 5


def serve_folder(home: Home) -> Path:
    """Not the temporary server's folder, since one SQLite file takes one server."""
    return home.prefect / "serve"


def address_file(home: Home) -> Path:
    return serve_folder(home) / "api-url"


def new_login() -> str:
    return f"yat:{secrets.token_urlsafe(24)}"


def login_file(home: Home) -> Path:
    return serve_folder(home) / "login"


def served_login(home: Home) -> str:
    """The password of `yat serve`'s own server. It outlasts a restart, so that a browser stays logged in."""
    path = login_file(home)
    if not (path.exists() and path.read_text(encoding="utf-8").strip()):
        with replacing(path) as scratch:
            scratch.touch(mode=0o600)
            scratch.write_text(new_login(), encoding="utf-8")
    return path.read_text(encoding="utf-8").strip()


def served_at(home: Home) -> str | None:
    """The API that a running `yat serve` uses, once it is up."""
    try:
        return address_file(home).read_text(encoding="utf-8") if is_locked(home, SERVING) else None
    except FileNotFoundError:
        return None


def without_login(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def status_of(url: str) -> int | None:
    """The HTTP status of a GET that carries no API key. None if nothing answers."""
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https"):
            return None
        proxies = urllib.request.ProxyHandler({} if parts.hostname in LOOPBACK else None)
        with urllib.request.build_opener(proxies).open(without_login(url), timeout=_TIMEOUT_SECONDS) as response:
            return int(response.status)
    except urllib.error.HTTPError as refusal:
        refusal.close()
        return refusal.code
    except (OSError, ValueError, http.client.HTTPException):
        return None


def prefect_answers(api_url: str) -> bool:
    """A server that wants a login has answered too."""
    return status_of(f"{api_url.rstrip('/')}/health") in (200, 401, 403)
