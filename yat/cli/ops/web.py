"""`yat web`: serve the web app to a browser on this machine."""

import os
from typing import Annotated

import typer

from yat.cli.common import HOME, JsonOption, print_json, restore_ctrl_c, say
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings


def web(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Default: 8642, or else a free one.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    no_runs: Annotated[bool, typer.Option("--no-runs", help="Do not run the background jobs that are due.")] = False,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Study in your browser. Only this machine can reach it."""
    import webbrowser

    Clock.of(load_settings(home))  # a wrong setting is told here, and not on a page
    from yat.web.server import serve

    def announce(url: str, one_time_url: str) -> None:
        if as_json:
            print_json({"url": url})
        else:
            say("yat is open at this address, which you can bookmark. Keep it to yourself. Ctrl-C stops it.")
            print(url, flush=True)  # on one line, however narrow the terminal
        if not no_browser:
            webbrowser.open(one_time_url)

    restore_ctrl_c()
    serve(home, port, announce, runs_flows=not no_runs)
    os._exit(0)  # a page may still be drawing, and DuckDB aborts if Python winds down under it
