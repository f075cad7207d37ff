"""Sets up a model at the terminal, on the first run and in `yat model setup`."""

from collections.abc import Callable
from typing import TypeVar

from prompt_toolkit import prompt

from yat.cli.common import fail, out, restore_ctrl_c, say, warn
from yat.errors import YatError
from yat.home.paths import Home
from yat.home.services import ANTHROPIC, SERVICES, Service
from yat.home.settings import settings_on_file
from yat.home.system_keyring import has_keyring
from yat.model.abilities import Abilities
from yat.model.discovery import ListedModel
from yat.model.refusals import KeyRefused, NeedsWorkspace
from yat.ops.servers import without_login
from yat.study.model_calls import setup
from yat.study.model_calls.setup import Choice, Trial

Result = TypeVar("Result")
_INTRODUCTION = """
yat works with no model: it asks about your source and checks your answers.
A model can also discuss, explain and coach. Set one up?"""
_LISTED = 20  # models on the screen at once


def offer_model(home: Home) -> str:
    """On the first run. Returns the API key for this run."""
    say(_INTRODUCTION)
    try:
        return set_up_model(home)
    except EOFError:
        return ""


def set_up_model(home: Home) -> str:
    """Saves a choice once a call to it has worked, and returns its API key. Raises EOFError for Ctrl-D."""
    restore_ctrl_c()
    while service := _ask_service(home):
        attempt = _Attempt(home, service)
        if trial := attempt.until_it_works():
            return _save(home, attempt.choice, trial)
    setup.go_without(home)
    say("yat will use no model. `yat model setup` sets one up at any time.\n", "dim")
    return ""


def abilities_line(abilities: Abilities) -> str:
    context = f" Context: {abilities.context_tokens:,} tokens." if abilities.context_tokens else ""
    return f"Tools: {'yes' if abilities.tools else 'no'}. Pictures: {'yes' if abilities.vision else 'no'}.{context}"


def _ask_service(home: Home) -> Service | None:
    services = list(SERVICES.values())
    lines = [f"  {number}  {_offer(home, service)}" for number, service in enumerate(services, 2)]
    say("\n".join(["", "  1  No model", *lines, ""]))
    answers: dict[str, Service | None] = {"1": None, "n": None, "no": None, "y": ANTHROPIC, "yes": ANTHROPIC}
    for number, service in enumerate(services, 2):
        answers |= dict.fromkeys([str(number), service.provider, service.title.lower()], service)
    present = SERVICES.get(settings_on_file(home).provider)
    default = str(services.index(present) + 2 if present else 1)
    while (answer := _ask(f"Choose 1 to {len(services) + 1}", default).lower()) not in answers:
        warn("Type one of the numbers above.")
    return answers[answer]


def _offer(home: Home, service: Service) -> str:
    if service.is_hosted:
        address = without_login(setup.usual_address(home, service))
        whose = "an Anthropic" if service == ANTHROPIC else "its"
        return f"{service.title}, with {whose} API key. Your messages and passages go to {address}."
    return f"{service.title}, on your own computer" if service.is_free else f"{service.title} with the Messages API"


def _ask(question: str, default: str = "") -> str:
    """Asks until there is an answer."""
    while not (answer := prompt(f"{question} [{default}]: " if default else f"{question}: ").strip() or default):
        pass
    return answer


class _Attempt:
    """The questions for one service. What was typed is kept from one try to the next."""

    choice: Choice

    def __init__(self, home: Home, service: Service) -> None:
        self._home, self._service = home, service
        self._address = setup.usual_address(home, service)
        self._proposed = ""  # the address that `choice` is for

    def until_it_works(self) -> Trial | None:
        """None if the learner goes back to the menu."""
        while True:
            try:
                return self._once()
            except YatError as error:
                fail(str(error))
            say("Nothing was saved.")
            if _ask("Try again? No goes back to the menu, where 1 is no model. (y/n)", "y").lower() not in ("y", "yes"):
                return None

    def _once(self) -> Trial:
        if not self._service.is_hosted:
            shown = without_login(self._address)
            typed = _ask("Its address", shown)
            self._address = self._address if typed == shown else typed
        if self._proposed != self._address:
            self.choice = setup.propose(self._home, self._service, self._address)
            self._proposed = self._address
            if self.choice.key_source:
                say(f"Using the API key from {self.choice.key_source}.", "dim")
        if self._service.is_hosted and not self.choice.api_key:
            self._ask_key()
        models = self._with_login("Asking for its models", lambda: self.choice.models())
        self.choice = self.choice.with_model(self._ask_model(models))
        return self._with_login("Trying one short call", lambda: setup.try_call(self._home, self.choice))

    def _with_login(self, doing: str, step: Callable[[], Result]) -> Result:
        """Asks for whatever the server says that it lacks, and then takes the step again."""
        while True:
            try:
                with out.status(doing):
                    return step()
            except KeyRefused:
                what = "refused that API key" if self.choice.api_key else "wants an API key"
                warn(f"{self.choice.settings.server} {what}.")
                self._ask_key()
            except NeedsWorkspace:
                warn("This API key needs the id of a workspace, from Settings, Workspaces at platform.claude.com.")
                self.choice = self.choice.with_workspace(prompt("The workspace's id: "))

    def _ask_key(self) -> None:
        if not (api_key := prompt("Your API key: ", is_password=True).strip()):
            raise YatError("No API key was given.")
        self.choice = self.choice.with_key(api_key)

    def _ask_model(self, models: list[ListedModel]) -> ListedModel:
        settings, by_name = self.choice.settings, {model.name: model for model in models}
        has_usual = self._service == ANTHROPIC or "model" in settings.model_fields_set
        default = settings.model if has_usual and (settings.model in by_name or not models) else ""
        if not models:
            if self._service != ANTHROPIC:
                say("The server lists no model." + " Download one there first." * self._service.is_free)
            return ListedModel(_ask("The model's name", default))
        shown = models
        while True:
            say("\n".join(f"  {n:>2}  {model.name}{_price(model)}" for n, model in enumerate(shown[:_LISTED], 1)))
            if len(shown) > _LISTED:
                say(f"There are {len(shown) - _LISTED} more. Type a part of a name to search.", "dim")
            answer = _ask("Which model?", default or ("1" if len(shown) <= _LISTED else ""))
            numbered = {str(number): model for number, model in enumerate(shown[:_LISTED], 1)}
            if chosen := by_name.get(answer) or numbered.get(answer):
                return chosen
            if found := [model for model in models if answer.lower() in model.name.lower()]:
                shown, default = found, ""
            elif answer.isdecimal():
                warn("Type one of these numbers, or a name.")
            else:
                return ListedModel(answer)  # a server may take names that it does not list, which the call will show


def _price(model: ListedModel) -> str:
    return f"  (${model.price.input:g} in, ${model.price.output:g} out, a million tokens)" if model.price else ""


def _save(home: Home, choice: Choice, trial: Trial) -> str:
    say(f"{choice.settings.model} answered. {abilities_line(trial.abilities)}", "green")
    warn(*trial.warnings, *setup.save(home, choice))
    say(f"Saved in {home.config}.", "dim")
    if choice.api_key and choice.key_source in ("", choice.settings.service.key_variable):
        _offer_keyring(home, choice)
    say("")
    return choice.api_key


def _offer_keyring(home: Home, choice: Choice) -> None:
    otherwise = f"From now on yat reads it from {choice.settings.service.key_variable}, or from `key_command`."
    if not has_keyring():
        say(f"This computer has no keyring that yat can reach, so the API key was not kept. {otherwise}")
        return
    say("Your system's keyring can keep the API key, for later lessons, the web app and scheduled runs.")
    try:
        if _ask("Keep it there? (y/n)", "y").lower() in ("y", "yes"):
            setup.keep_key(home, choice)
            say("Kept. `yat model forget-key` removes it.", "dim")
            return
    except YatError as error:
        warn(str(error))
    except EOFError:
        pass
    say(f"The API key was not kept. {otherwise}")
