"""Serves the app on loopback, behind the login."""

import gc
import importlib
import os
import secrets
import socket
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import streamlit as st
import uvicorn
from starlette.responses import FileResponse
from starlette.routing import Route
from streamlit.web.bootstrap import load_config_options

from yat.errors import YatError
from yat.home.paths import Home
from yat.web import app
from yat.web.display import theme
from yat.web.login import Login
from yat.web.site import Site

_LOOPBACK, _USUAL_PORT = "127.0.0.1", 8642
_UPLOAD_MEGABYTES = 500
# These outrank any Streamlit settings that the learner keeps for other apps.
_SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "global.developmentMode": False,
    "logger.level": "error",
    "runner.fastReruns": False,  # it would let two draws of one tab run at once
    "secrets.files": [],
    "server.address": _LOOPBACK,
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.enableStaticServing": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": _UPLOAD_MEGABYTES,
}


def serve(home: Home, api_key: str, port: int | None, on_ready: Callable[[str], None]) -> None:
    """Until Ctrl-C. It runs uvicorn itself: Streamlit's own runner looks up addresses and updates files."""
    with _listen(port) as listener:
        port, token, site = listener.getsockname()[1], secrets.token_urlsafe(32), Site(home, api_key)
        load_config_options(_SETTINGS | theme.THEME | {"server.port": port})

        @asynccontextmanager
        async def lifespan(_: st.App) -> AsyncIterator[None]:
            importlib.import_module("pandas")  # Streamlit would load it in the middle of the first chart
            gc.freeze()  # Streamlit collects after every draw, and need not walk the libraries each time
            url = f"http://{_LOOPBACK}:{port}/?token={token}"
            threading.Thread(target=on_ready, args=[url], daemon=True).start()  # a browser may not return
            yield
            site.close()

        def draw() -> None:
            app.draw(site)

        keys = Route("/keys.js", lambda _: FileResponse(Path(__file__).with_name("keys.js")))
        guarded = Login(st.App(draw, lifespan=lifespan, routes=[keys]), token, port)
        config = uvicorn.Config(guarded, log_level="error", proxy_headers=False, timeout_graceful_shutdown=3)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise YatError(f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. Name another --port.") from None
