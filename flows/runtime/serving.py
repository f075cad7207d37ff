"""Runs `yat serve`: a Prefect server with its UI, unless one is given, and the scheduled flows' deployments on it."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Event

from yat.errors import YatError
from yat.home.paths import Home, write_whole
from yat.home.services import KEY_VARIABLES
from yat.home.settings import load_settings
from yat.ops.servers import address_file, login_file, prefect_answers, serve_folder, served_login, without_login

from .runner import configure, require_answer, whole_database

Tell = Callable[[str, str], None]  # the kind is news, warning or ready

_START_SECONDS = 180
_POLL_SECONDS = 2


def serve(home: Home, port: int, tell: Tell, ready: Event, stop: Event) -> None:
    """Returns once `stop` is set. The caller ends the processes that are left."""
    folder, given = serve_folder(home), os.environ.get("PREFECT_API_URL")
    url = given or f"http://127.0.0.1:{port}/api"
    if given:
        login_file(home).unlink(missing_ok=True)  # so that no run sends it to that server
    login = None if given else served_login(home)
    configure(folder, url, login)
    os.chdir(folder)  # Prefect would take settings, and Python modules, from wherever it was started
    with ExitStack() as starting:
        server = None if given else starting.enter_context(_starting_server(folder, port))
        from .deployments import Deployments  # Prefect loads here while the server starts
    require_answer(url)
    deployments = Deployments(home, load_settings(home), tell, stop, is_shared=bool(given))
    write_whole(address_file(home), url.encode())
    ready.set()
    own = f"Prefect's UI: http://127.0.0.1:{port}\nIts password: {login}"
    tell("ready", f"Using the Prefect server at {without_login(url)}" if given else own)
    while not stop.wait(_POLL_SECONDS):
        if server and server.poll() is not None:
            raise YatError(f"Prefect's server stopped: see {folder / 'server.log'}. Start `yat serve` again.")
        deployments.run_what_has_come()
    deployments.pause()


@contextmanager
def _starting_server(folder: Path, port: int) -> Iterator[subprocess.Popen[bytes]]:
    """The server answers by the time the block is left."""
    log = folder / "server.log"
    command = [sys.executable, "-P", "-m", "uvicorn", "--factory", "prefect.server.api.server:create_app"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--log-level", "warning"]
    settings = {
        "PREFECT__SERVER_FINAL": "1",
        "PREFECT_SERVER_UI_ENABLED": "true",
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(folder / "ui"),  # by default it writes into the installed package
        "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING",
    }
    environment = {name: value for name, value in os.environ.items() if name not in KEY_VARIABLES} | settings
    with whole_database(folder):
        with log.open("wb") as output:
            server = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        yield server
        deadline = time.monotonic() + _START_SECONDS
        while not prefect_answers(f"http://127.0.0.1:{port}/api"):
            if server.poll() is not None or time.monotonic() > deadline:
                raise YatError(f"Prefect's server did not start: see {log}. That folder is safe to delete.")
            time.sleep(0.2)
