"""The HTTP client and the headers with which every request goes to a model's server."""

from functools import cache
from ssl import SSLContext
from typing import Any

import httpx2

from yat.home.services import ANTHROPIC, OTHER
from yat.home.settings import Settings
from yat.model.calls import note_connection

WORKSPACE_HEADER = "anthropic-workspace-id"


def http_options(settings: Settings) -> dict[str, Any]:
    # A proxy only tunnels HTTPS, but would read plain HTTP. A redirect would take the text to another server.
    is_https = settings.address.lower().startswith("https:")
    return {
        "verify": _tls_context(is_https),
        "trust_env": is_https,
        "follow_redirects": False,
        "limits": httpx2.Limits(max_keepalive_connections=0),  # a call can hang up only a connection that it opened
        "event_hooks": {"request": [_watch_for_connection]},
    }


def credentials(settings: Settings, api_key: str) -> dict[str, str]:
    headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}  # as the SDK sends it, and OpenRouter wants it
    if api_key and settings.service == OTHER:  # which may know only the older header
        headers["X-Api-Key"] = api_key
    if settings.workspace_id and settings.service == ANTHROPIC:
        headers[WORKSPACE_HEADER] = settings.workspace_id
    return headers


@cache
def _tls_context(trust_env: bool) -> SSLContext:
    """Reading the system's certificates is most of the time that a new client takes."""
    return httpx2.create_ssl_context(trust_env=trust_env)


def _watch_for_connection(request: httpx2.Request) -> None:
    def on_event(name: str, details: dict[str, Any]) -> None:
        if name.endswith("connect_tcp.complete"):
            note_connection(details["return_value"].get_extra_info("socket"))

    request.extensions["trace"] = on_event
