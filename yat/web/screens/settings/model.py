"""Sets up a model in two steps: the service and its login, and then one of its models, which is tried with one call."""

from starlette.responses import Response

from yat.errors import YatError
from yat.home.services import SERVICES, Service
from yat.home.settings import settings_on_file
from yat.home.system_keyring import has_keyring
from yat.web.addresses import url
from yat.web.routes import Routes
from yat.web.site import Notice
from yat.web.visit import Visit

routes = Routes()


@routes.get("/settings/model")
def services(visit: Visit) -> Response:
    from yat.ops.servers import without_login
    from yat.study.model_calls import setup

    present = settings_on_file(visit.home).provider
    chosen = _service(visit)
    address = without_login(setup.usual_address(visit.home, chosen)) if chosen else ""
    return visit.page("settings/model.html", services=SERVICES.values(), present=present, chosen=chosen, server=address)


def _service(visit: Visit) -> Service | None:
    return next((one for one in SERVICES.values() if one.provider == visit.given("service")), None)


@routes.post("/settings/model")
def connect(visit: Visit) -> Response:
    from yat.ops.servers import without_login
    from yat.study.model_calls import setup

    if not (service := _service(visit)):
        setup.go_without(visit.home)
        visit.site.set_lessons_aside()
        return visit.go(url("settings"), "yat uses no model now.")
    usual, typed = setup.usual_address(visit.home, service), visit.given("server")
    choice = setup.propose(visit.home, service, usual if service.is_hosted or typed == without_login(usual) else typed)
    if api_key := visit.given("key"):
        choice = choice.with_key(api_key)
    elif service.is_hosted and not choice.api_key:
        raise YatError(f"{service.title} needs an API key.")
    if workspace := visit.given("workspace"):
        choice = choice.with_workspace(workspace)
    visit.site.model_choice = choice, choice.models()
    return visit.go(url("settings", "model", "choose"))


@routes.get("/settings/model/choose")
def models(visit: Visit) -> Response:
    if not visit.site.model_choice:
        return visit.go(url("settings", "model"))
    choice, listed = visit.site.model_choice
    is_typed = bool(choice.api_key) and not choice.key_source
    values = {
        "settings": choice.settings,
        "models": listed,
        "is_typed": is_typed,
        "can_keep": is_typed and has_keyring(),
    }
    return visit.page("settings/choose_model.html", **values)


@routes.post("/settings/model/choose")
def choose(visit: Visit) -> Response:
    from yat.model.discovery import ListedModel
    from yat.study.model_calls import setup

    if not visit.site.model_choice:
        return visit.go(
            url("settings", "model"), "yat was started again meanwhile. Choose the service anew.", "problem"
        )
    (choice, listed), name = visit.site.model_choice, visit.given("model")
    if not name:
        raise YatError("Name a model.")
    choice = choice.with_model(next((model for model in listed if model.name == name), ListedModel(name)))
    trial = setup.try_call(visit.home, choice)
    visit.notices += map(Notice, (*trial.warnings, *setup.save(visit.home, choice)))
    visit.site.typed_keys = {} if choice.key_source else {choice.settings.address: choice.api_key}
    visit.site.model_choice = None
    visit.site.set_lessons_aside()
    if visit.given("keep"):
        try:
            setup.keep_key(visit.home, choice)
        except YatError as error:
            visit.notices.append(Notice(f"{error} The API key is used until yat stops."))
    return visit.go(url("settings"), f"{name} answered, and is now your tutor.")
