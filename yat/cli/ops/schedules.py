"""`yat serve`, `schedule` and `doctor`."""

import importlib
import os
import signal
import socket
from contextlib import ExitStack, suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from yat.cli.common import HOME, JsonOption, err, print_json, progress_bars, say, warn
from yat.cli.data.warehouse import settings_for_a_run
from yat.errors import YatError
from yat.home.paths import Home
from yat.home.settings import Clock, Settings
from yat.ops.schedulers.scheduler import SchedulerName
from yat.warehouse.flow_runs import lock_if_free

if TYPE_CHECKING:
    from yat.ops.schedulers.installation import Outcome

_CHECK_NAMES = {"envs": "subjects", "warehouse": "data", "scheduled key": "scheduled runs"}  # --json keeps the names
_STYLES = {"ok": "", "warning": "yellow", "error": "red"}
_CHANGES = {
    "installed": "Installed the {} entry.",
    "updated": "Updated the {} entry.",
    "unchanged": "The {} entry was already installed.",
}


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
    scheduler: Annotated[SchedulerName | None, typer.Argument(help="Default: the one that this machine uses.")] = None,
    install: Annotated[bool, typer.Option("--install", help="Set up the entry, in place of any earlier one.")] = False,
    uninstall: Annotated[bool, typer.Option("--uninstall", help="Remove this home's entry.")] = False,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Have your computer keep yat up to date. With neither --install nor --uninstall, it only prints the entry."""
    from yat.ops.schedulers import installation
    from yat.ops.schedulers.environment import unattended_warnings

    if install and uninstall:
        raise typer.BadParameter("Give either this or --uninstall.", param_hint="--install")
    if uninstall:
        _show_outcome(installation.uninstall(home, scheduler), home, as_json)
        return
    settings = settings_for_a_run(home)
    chosen = scheduler or installation.usual_scheduler()
    entry = installation.SCHEDULERS[chosen].entry(home)
    warnings = unattended_warnings(home, settings, chosen)
    if install:
        outcome = installation.install(home, chosen)
        outcome.warnings += warnings
        _show_outcome(outcome, home, as_json)
        return
    if as_json:
        print_json({"scheduler": chosen, **asdict(entry), "warnings": warnings})
    else:
        # Not through the console, which would wrap a long line.
        texts = (f"# {file.path}\n" * (len(entry.files) > 1) + file.text for file in entry.files)
        print("\n".join(texts), end="", flush=True)
        say(f"{entry.install} Or run this again with --install.", to=err)
    warn(*warnings)


def _show_outcome(outcome: "Outcome", home: Home, as_json: bool) -> None:
    if as_json:
        print_json(asdict(outcome))
    elif outcome.status == "absent":
        say(f"There is no entry for {home.root}, so nothing was removed.")
    else:
        if outcome.status != "removed":
            say(f"{_CHANGES[outcome.status].format(outcome.scheduler)} Every hour, it runs what is due in {home.root}.")
        for name in outcome.removed:
            say(f"Removed the {name} entry for {home.root}.")
    warn(*outcome.warnings)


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
