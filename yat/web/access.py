"""Lets in only a request that has the home's token in its path, from this machine and from the app's own pages.

There is no cookie, because a browser would send it to every other port of 127.0.0.1 too.
"""

import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from yat.home.paths import Home, replacing

MAX_UPLOAD_BYTES = 500_000_000
_TOKEN = re.compile(r"[\w-]{22,}", re.ASCII)
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?")  # on any port, for `ssh -L`
_REFUSAL = "This address is not complete. Open the whole address that `yat web` prints, and bookmark that.\n"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; form-action 'self'; base-uri 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",  # or Back could show a passage that has been covered
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def token_of(home: Home) -> str:
    """It is made once, so that bookmarks last."""
    path = home.web_token
    token = path.read_bytes().decode(errors="replace").strip() if path.exists() else ""
    if not _TOKEN.fullmatch(token):
        home.create()
        with replacing(path) as scratch:
            scratch.touch(mode=0o600)
            scratch.write_text(token := secrets.token_urlsafe(16), encoding="ascii")
    return token


class Access:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self.root = app, f"/{token}/"
        # Other users can read the command that opens a browser, so the token stays out of it.
        self.one_time_path = f"/open/{secrets.token_urlsafe(16)}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if answer := self._own_answer(scope):
            await answer(scope, receive, send_with_headers)
        else:
            inner = {**scope, "path": scope["path"][len(self.root) - 1 :] or "/", "state": {"root": self.root}}
            await self._app(inner, receive, send_with_headers)

    def _own_answer(self, scope: Scope) -> Response | None:
        headers, path = Headers(scope=scope), scope["path"]
        host, is_write = headers.get("host", ""), scope["method"] not in ("GET", "HEAD")
        is_foreign = headers.get("origin") not in (None, f"http://{host}")
        is_foreign |= is_write and headers.get("sec-fetch-site", "same-origin") != "same-origin"
        if is_foreign or not _OWN_HOST.fullmatch(host):
            return PlainTextResponse("Only yat's own pages on this machine may ask for that.\n", 403)
        if self.one_time_path and _is_same(path, self.one_time_path):
            self.one_time_path = ""
            return RedirectResponse(self.root)
        if not _is_same(f"{path}/"[: len(self.root)], self.root):
            return PlainTextResponse(_REFUSAL, 403)
        size = headers.get("content-length", "")
        if is_write and not (size.isdecimal() and int(size) <= MAX_UPLOAD_BYTES):
            limit = MAX_UPLOAD_BYTES // 1_000_000
            return PlainTextResponse(f"An upload may be up to {limit} MB. `yat add` takes larger files.\n", 413)
        return None


def _is_same(given: str, wanted: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), wanted.encode())
