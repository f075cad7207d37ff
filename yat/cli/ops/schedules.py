"""`yat serve`, `schedule` and `doctor`."""

import importlib
import os
import signal
import socket
from contextlib import ExitStack, suppress
from dataclasses import asdict
from typing import Annotated, Literal

import typer

from yat.cli.common import HOME, JsonOption, err, print_json, progress_bars, say, warn
from yat.cli.data.warehouse import settings_for_a_run
from yat.errors import YatError
from yat.home.paths import Home
from yat.home.settings import Clock, Settings
from yat.warehouse.flow_runs import lock_if_free

_CHECK_NAMES = {"envs": "subjects", "warehouse": "data", "scheduled key": "scheduled runs"}  # --json keeps the names
_STYLES = {"ok": "", "warning": "yellow", "error": "red"}


Scheduler = Literal["cron", "systemd", "launchd"]


def serve(
    port: Annotated[int, typer.Option(min=1, max=65535, help="On loopback. Not used with PREFECT_API_URL.")] = 4200,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Run the schedules on a Prefect server with its UI, until Ctrl-C."""
    from yat.ops.servers import SERVING, address_file, served_at, without_login

    settings = settings_for_a_run(home)
    with lock_if_free(home, SERVING) as is_alone, ExitStack() as spinner:
        if not is_alone:
            where = f", at {without_login(url).removesuffix('/api')}" if (url := served_at(home)) else ""
            raise YatError(f"`yat serve` is already running for {home.root}{where}.")
        address_file(home).unlink(missing_ok=True)  # the last one's
        if not os.environ.get("PREFECT_API_URL"):
            _require_free(port)

        def report(kind: str, text: str) -> None:
            spinner.close()
            if as_json:
                print_json({"type": kind, "content": text})
                return
            (warn if kind == "warning" else say)(text)
            if kind == "ready":
                _show_schedules(home, settings)

        with suppress(KeyboardInterrupt):  # the way that it is meant to end
            flow_process = importlib.import_module("yat.flows.runtime.flow_process")
            for stop in (signal.SIGINT, signal.SIGTERM):
                signal.signal(stop, signal.default_int_handler)
            spinner.enter_context(progress_bars("Starting Prefect, which takes a while"))
            flow_process.serve_in_subprocess(home, port, report)
    if not as_json:
        say("Stopped.")


def _require_free(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise YatError(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. Choose another with --port. If a Prefect "
            f"server of yours is there, set PREFECT_API_URL=http://127.0.0.1:{port}/api."
        ) from None


def _show_schedules(home: Home, settings: Settings) -> None:
    from yat.ops.missed_runs import local_time, schedule_statuses

    found = {slot.flow: slot for slot in schedule_statuses(home, settings)}
    for flow, cron in settings.schedules:
        upcoming = f", next {local_time(found[flow].next_time, Clock.of(settings))}" if flow in found else ""
        say(f"{flow}: {cron}{upcoming}")
    if missed := [slot.flow for slot in found.values() if slot.is_due]:
        say(f"`yat run due` runs these now, without waiting: {', '.join(missed)}.")
    say("Ready. Ctrl-C stops it.", "green")


def schedule(
    scheduler: Annotated[Scheduler | None, typer.Argument(help="Default: the one that this machine uses.")] = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Show how to have your computer keep yat up to date, with cron, systemd or launchd. It installs nothing."""
    from yat.ops.scheduled_environment import unattended_warnings
    from yat.ops.scheduler_entries import entry_for, usual_scheduler

    settings = settings_for_a_run(home)
    chosen = scheduler or usual_scheduler()
    entry = entry_for(chosen, home)
    warnings = unattended_warnings(home, settings, chosen)
    if as_json:
        print_json({"scheduler": chosen, **asdict(entry), "warnings": warnings})
    else:
        # Not through the console, which would wrap a long line.
        texts = (f"# {file.path}\n" * (len(entry.files) > 1) + file.text for file in entry.files)
        print("\n".join(texts), end="", flush=True)
        say(entry.install, to=err)
    warn(*warnings)


def doctor(home: Home = HOME, as_json: JsonOption = False) -> None:
    """Check that yat is set up well, and say what to fix. It costs nothing."""
    from yat.ops.doctor import examine

    findings = examine(home)
    if as_json:
        print_json([finding._asdict() for finding in findings])
    else:
        for check, status, message in findings:
            say(f"{status:<8}{_CHECK_NAMES.get(check, check)}: {message}", _STYLES[status])
    raise typer.Exit(any(finding.status == "error" for finding in findings))
