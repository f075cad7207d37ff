"""Offers to set up a model, on the first run."""

from prompt_toolkit import prompt

from yat.cli.common import say, warn
from yat.errors import YatError
from yat.home.paths import Home
from yat.home.settings import API_KEY_VARIABLE, Settings, load_settings, save_settings
from yat.ops.servers import without_login

_MENU = """
yat works with no model: it asks about your source and checks your answers.
A model can also discuss, explain and coach. Set one up?

  1  Not now
  2  Claude, with an Anthropic API key. Your messages and passages go to {server}.
  3  A server of your own that speaks the same API, such as llama.cpp
"""


def offer_model(home: Home, base_url: str | None, api_key: str) -> str:
    """Saves the choice in config.toml, and returns the API key for this run, which is never written down."""
    say(_MENU.format(server=without_login(base_url) if base_url else "Anthropic"))
    try:
        choice = ""
        while choice not in ("1", "2", "3", "n", "no", "y", "yes"):
            choice = prompt("Choose 1, 2 or 3 [1]: ").strip().lower() or "1"
        if choice == "3":
            _own_server(home)
            api_key = api_key or "none"
        elif choice in ("2", "y", "yes"):
            api_key = api_key or prompt("Your API key, for this run only: ", is_password=True)
            save_settings(home, provider="anthropic")
        else:
            save_settings(home, provider="none")
    except EOFError:
        return api_key
    next_time = (
        f" From now on yat reads the API key from {API_KEY_VARIABLE}" if choice in ("2", "3", "y", "yes") else ""
    )
    ending = "; for your own server any value does." if choice == "3" else "." * bool(next_time)
    say(f"Saved in {home.config}.{next_time}{ending}\n", "dim")
    return api_key


def _own_server(home: Home) -> None:
    while True:
        url = prompt("Its address [http://127.0.0.1:8080]: ").strip() or "http://127.0.0.1:8080"
        url = url if "://" in url else f"http://{url}"
        model = prompt("Its model's name [local]: ").strip() or "local"
        try:
            save_settings(home, provider="anthropic", base_url=url, model=model)
            if (used := load_settings(home).base_url) != Settings(base_url=url).base_url:
                warn(f"YAT_BASE_URL overrides that, so calls go to {without_login(used or '')} while it is set.")
            return
        except YatError as error:
            warn(str(error))
