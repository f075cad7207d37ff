"""`yat model`: set up a model, and show or test the one that is set up."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from yat.cli.chat.model_setup import abilities_line, set_up_model
from yat.cli.common import HOME, JsonOption, at_terminal, fail, print_json, say, warn
from yat.errors import YatError
from yat.home.edited_files import validate
from yat.home.paths import Home
from yat.home.settings import Settings, load_settings
from yat.ops.servers import without_login
from yat.study.model_calls import setup as model_setup

app = typer.Typer(help="Set up a model, or test the one that you have.", no_args_is_help=True)

_NO_MODEL = "No model is set up. `yat model setup` sets one up."


@app.command()
def setup(home: Home = HOME) -> None:
    """Choose Claude, Ollama, llama.cpp, LM Studio, OpenRouter, another server or no model."""
    if not at_terminal():
        raise YatError(f"Set-up asks questions, so it needs a terminal. Without one, edit {home.config}.")
    try:
        set_up_model(home)
    except EOFError:
        say("Nothing was changed.")


@app.command()
def show(home: Home = HOME, as_json: JsonOption = False) -> None:
    """Show the model that is set up, and where its API key comes from. It contacts no server."""
    report = _described(home)
    if as_json:
        print_json(report)
    else:
        _show(report)


@app.command()
def test(home: Home = HOME, as_json: JsonOption = False) -> None:
    """Make one short call to the model, and show what it can take. Exits 1 if the call fails."""
    report, trial = _described(home), None
    error = _NO_MODEL if report["provider"] == "none" else None
    if not error:
        try:
            trial = model_setup.try_call(home, model_setup.present_choice(home))
        except YatError as failure:
            error = str(failure)
    if as_json:
        found = asdict(trial) if trial else {"abilities": None, "warnings": []}
        print_json(report | {"ok": not error, "error": error} | found)
    elif trial:
        _show(report)
        say(f"It answered. {abilities_line(trial.abilities)}", "green")
        warn(*trial.warnings)
    else:
        fail(str(error))
    raise typer.Exit(bool(error))


@app.command("forget-key")
def forget_key(
    provider: Annotated[str | None, typer.Option(help="Default: the one that is set up.")] = None,
    base_url: Annotated[str | None, typer.Option(help="With --provider. Default: its usual address.")] = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Remove a server's API key from the system's keyring."""
    if base_url and not provider:
        raise typer.BadParameter("It goes with --provider.", param_hint="--base-url")
    named = {"provider": provider, "base_url": base_url}
    settings = validate(Settings, named, "That server") if provider else load_settings(home)
    removed = model_setup.forget_key(home, settings)
    if as_json:
        print_json({"server": settings.server, "removed": removed})
    else:
        say(f"The keyring {'no longer has the' if removed else 'has no'} API key for {settings.server}.")


def _described(home: Home) -> dict[str, Any]:
    settings = load_settings(home)
    if settings.provider == "none":
        return {"provider": "none", "model": None, "address": None, "key_source": None}
    try:
        source = model_setup.present_choice(home).key_source
    except YatError as error:
        warn(str(error))
        source = ""
    address = without_login(settings.address)
    return {"provider": settings.provider, "model": settings.model, "address": address, "key_source": source or None}


def _show(report: dict[str, Any]) -> None:
    if report["provider"] == "none":
        say(_NO_MODEL)
    else:
        key = f"the API key from {report['key_source']}" if report["key_source"] else "no API key"
        say(f"{report['model']} at {report['address']} ({report['provider']}), with {key}.")
