"""`yat web`."""

import os
from typing import Annotated

import typer

from yat.cli.common import HomeOption, JsonOption, hear_ctrl_c, home_of, print_json, say
from yat.home.settings import API_KEY_VARIABLE, Clock, load_settings


def web(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Default: 8642, or else a free one.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Open the dashboard, and take lessons in your browser. Only this machine can reach it."""
    import webbrowser

    folder = home_of(context, home)
    Clock.of(load_settings(folder))  # a wrong setting is told here, and not on a page
    from yat.web.server import serve

    def announce(url: str) -> None:
        if as_json:
            print_json({"url": url})
        else:
            say("yat is open at this address, whose token lets a browser in. Ctrl-C stops it.")
            print(url, flush=True)  # on one line, however narrow the terminal
        if not no_browser:
            webbrowser.open(url)

    hear_ctrl_c()
    serve(folder, os.environ.get(API_KEY_VARIABLE, ""), port, announce)
    os._exit(0)  # a page may still be drawing, and DuckDB aborts if Python winds down under it
