"""Runs one flow in this process: no server to start first, no telemetry, and Prefect's log kept off the screen."""

import gc
import importlib
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from yat.errors import YatError
from yat.home.paths import Home
from yat.ops.servers import LOOPBACK, login_file, new_login, prefect_answers, served_at, served_login, without_login
from yat.pipeline.run_ledger import RunReport, report_of
from yat.sources.media import hash_ahead
from yat.warehouse.checks.checkpoint import load_great_expectations

_FLOWS_THAT_INGEST = ("nightly", "ingest")
_PRIVATE = {
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "DO_NOT_TRACK": "1",
    "GX_ANALYTICS_ENABLED": "false",
}
_DEFAULTS = {
    "PREFECT_SERVER_EPHEMERAL_ENABLED": "true",
    "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "120",  # the default of 20 fails on a busy laptop
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    "PREFECT_INTERNAL_LOGGING_LEVEL": "CRITICAL",
}


def run_flow(home: Home, name: str, on_start: Callable[[], object]) -> RunReport:
    """`on_start` is called once Prefect is up."""
    if name in _FLOWS_THAT_INGEST:
        threading.Thread(target=hash_ahead, args=[home], daemon=True).start()
    served, given = served_at(home), os.environ.get("PREFECT_API_URL")
    # On the server of `yat serve`, a run starts sooner and shows in the UI.
    if served and (given or served).rstrip("/") == served and prefect_answers(served):
        configure(home.prefect, served, served_login(home) if login_file(home).exists() else None)
    else:
        configure(home.prefect)
    with prefect_server(home.prefect, meanwhile=_load_libraries):
        flow = flow_named(name)
        on_start()
        return report_of(lambda: flow(home.root))


def _load_libraries() -> None:
    importlib.import_module("yat.pipeline.nightly")
    load_great_expectations()
    gc.freeze()  # or the collector goes through all that they hold, for half a second each time


def flow_named(name: str) -> Callable[[Path], RunReport]:
    flow: Callable[[Path], RunReport] = getattr(importlib.import_module(f"yat.flows.{name}"), name)
    return flow


def configure(folder: Path, api_url: str | None = None, login: str | None = None) -> None:
    """Sets Prefect's environment variables. Call it before importing Prefect, which reads them only then.

    With no `api_url`, here or in the environment, the server will be a temporary one. `login` is for a server of yat's.
    """
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Set even if it is empty, or Prefect would take an address from a file in the working directory.
    api_url = api_url or os.environ.get("PREFECT_API_URL", "")
    os.environ.update(
        _DEFAULTS | dict(os.environ) | _PRIVATE | {"PREFECT_HOME": str(folder), "PREFECT_API_URL": api_url}
    )
    if not api_url:  # nobody can look at a temporary server
        os.environ["PREFECT_LOGGING_TO_API_ENABLED"] = "false"
    if login or not api_url:
        os.environ.update(_own_server(folder, login or new_login()))
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    if direct != "*":  # Prefect's client would send even a loopback call through a proxy
        os.environ.update(no_proxy=",".join(filter(None, [direct, *LOOPBACK[:2]])))


def _own_server(folder: Path, login: str) -> dict[str, str]:
    """By default any user or web page may call Prefect's API, and a deployment can run any code."""
    database = f"sqlite+aiosqlite:///{quote(str(folder / 'prefect.db'))}"  # Prefect would cut the path at a ?
    databases = ("PREFECT_SERVER_DATABASE_CONNECTION_URL", "PREFECT_API_DATABASE_CONNECTION_URL")
    origins = ("PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS", "PREFECT_SERVER_CORS_ALLOWED_ORIGINS")
    return {
        "PREFECT_API_AUTH_STRING": login,
        "PREFECT_SERVER_API_AUTH_STRING": login,
        "PYTHONSAFEPATH": "1",  # the server must not import modules from the working directory
        **dict.fromkeys(origins, "none"),  # no page has this origin, and the UI's own needs no leave
        **dict.fromkeys(databases, next(filter(None, map(os.environ.get, databases)), database)),
    }


def exit_if_server_stopped() -> None:
    """As Python exits, Prefect may try for eight seconds to send its last events to a temporary server that is gone."""
    from prefect.settings import get_current_settings

    if not get_current_settings().api.url:
        os._exit(0)


def require_answer(url: str) -> None:
    from prefect.client.orchestration import get_client

    with get_client(sync_client=True) as client:
        if client.api_healthcheck():
            raise YatError(f"No Prefect server answers at {without_login(url)}. Start it, or unset PREFECT_API_URL.")


def prefect_server(folder: Path, meanwhile: Callable[[], None] = lambda: None) -> AbstractContextManager[None]:
    """Makes sure of a server for the block. While a temporary one starts, `meanwhile` is called on another thread."""
    from prefect.settings import get_current_settings

    if url := get_current_settings().api.url:
        require_answer(url)
        return nullcontext()
    return _temporary_server(folder / "server.log", meanwhile)


@contextmanager
def _temporary_server(log: Path, meanwhile: Callable[[], None]) -> Iterator[None]:
    from prefect.server.api.server import SubprocessASGIServer

    with FileLock(log.with_name(".lock")), ExitStack() as running:  # one SQLite file, one server
        server = SubprocessASGIServer()
        running.callback(server.stop)
        try:
            # The server inherits the output, and prints harmless tracebacks as it stops.
            with whole_database(log.parent), _output_to(log), ThreadPoolExecutor(1) as beside:
                beside.submit(meanwhile)  # if it fails, the flow meets the same failure and reports it
                server.start()
        except RuntimeError:
            raise YatError(
                f"Prefect's temporary server did not start: see {log}. That folder is safe to delete."
            ) from None
        yield


@contextmanager
def whole_database(folder: Path) -> Iterator[None]:
    """For a server's start. Deletes the database if the first start was killed, since none starts on half a schema."""
    unfinished = folder / "first-start"
    if unfinished.exists() or not (folder / "prefect.db").exists():
        unfinished.touch()
        for path in folder.glob("prefect.db*"):
            path.unlink()
    yield
    unfinished.unlink(missing_ok=True)


@contextmanager
def _output_to(log: Path) -> Iterator[None]:
    streams = (sys.__stdout__, sys.__stderr__)
    saved = {stream.fileno(): os.dup(stream.fileno()) for stream in streams if stream}
    try:
        with log.open("wb") as file:
            for descriptor in saved:
                os.dup2(file.fileno(), descriptor)
        yield
    finally:
        for descriptor, original in saved.items():
            os.dup2(original, descriptor)
            os.close(original)
