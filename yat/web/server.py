"""Serves the app on loopback."""

import gc
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from yat.errors import YatError
from yat.home.paths import Home
from yat.web.access import Access, token_of
from yat.web.app import make_app
from yat.web.display.templates import compile_templates
from yat.web.scheduled_runs import keep_to_schedule
from yat.web.site import Site

_LOOPBACK = "127.0.0.1"
_LOADING_SECONDS = 0.5  # that the address waits for the first page's data
_FIRST_PAGE_SECONDS = 2  # that the other pages wait, to leave it the processor
_USUAL_PORTS = range(8642, 8652)  # in order, so that a second home keeps its address too


def serve(home: Home, port: int | None, on_ready: Callable[[str, str], None], *, runs_flows: bool) -> None:
    """Until Ctrl-C. `on_ready` gets the app's address, and one that leads there only once."""
    with _listen(port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a body waits 40 ms behind its headers
        site = Site(home)
        access = Access(make_app(site), token_of(home))
        origin = f"http://{_LOOPBACK}:{listener.getsockname()[1]}"
        config = uvicorn.Config(
            access, log_level="error", lifespan="off", ws="none", proxy_headers=False, timeout_graceful_shutdown=1
        )
        config.load()
        loading = threading.Thread(target=site.snapshot.load, daemon=True)
        loading.start()
        loading.join(_LOADING_SECONDS)
        gc.freeze()  # or each collection would walk all the libraries
        addresses = [origin + access.root, origin + access.one_time_path]
        threading.Thread(target=on_ready, args=addresses, daemon=True).start()  # a browser may not return
        compiling = threading.Timer(_FIRST_PAGE_SECONDS, compile_templates)
        compiling.daemon = True
        compiling.start()
        if runs_flows:
            threading.Thread(target=keep_to_schedule, args=[site], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
        site.updater.stop()
        site.close()


def _listen(port: int | None) -> socket.socket:
    for usual in _USUAL_PORTS if port is None else ():
        with suppress(OSError):
            return socket.create_server((_LOOPBACK, usual))
    try:
        return socket.create_server((_LOOPBACK, port or 0))
    except OSError as error:
        raise YatError(f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. Name another --port.") from None
