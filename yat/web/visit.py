"""One request: what it asks for, the learner as they stand now, and the ways to answer it."""

from contextlib import ExitStack
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from starlette.datastructures import URL, FormData, UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response

from yat.home.env.env_file import Env, load_env, load_envs
from yat.home.home_lock import occupy, vacate
from yat.records.loss_notices import take_notices
from yat.study.learner import Learner
from yat.study.study import Study
from yat.warehouse.connection import Warehouse
from yat.web.addresses import in_subject, url
from yat.web.display.templates import render
from yat.web.site import Notice, Site, Tone

if TYPE_CHECKING:
    from yat.study.drafting.uploads import Upload

Row = dict[str, Any]


class Visit:
    def __init__(self, site: Site, request: Request, form: FormData) -> None:
        self.site, self.home, self.request, self.form = site, site.home, request, form
        self.notices: list[Notice] = []
        self.held = ExitStack()  # until the request is answered

    @cached_property
    def warehouse(self) -> Warehouse:
        return self.held.enter_context(Warehouse(self.home.warehouse).held_open())

    def path(self, name: str) -> str:
        return str(self.request.path_params[name])

    def given(self, name: str) -> str:
        """A field of the form, or else a parameter of the address."""
        value = self.form.get(name, self.request.query_params.get(name, ""))
        return value.replace("\r\n", "\n").strip() if isinstance(value, str) else ""

    def all_given(self, name: str) -> list[str]:
        return [value for value in self.form.getlist(name) if isinstance(value, str)]

    def number(self, name: str, default: int = 0) -> int:
        return int(value) if (value := self.given(name)).isdecimal() and len(value) < 10 else default

    def uploads(self, name: str) -> list["Upload"]:
        from yat.study.drafting.uploads import Upload  # the server starts without what reads a book

        files = (file for file in self.form.getlist(name) if isinstance(file, UploadFile))
        return [Upload(file.filename, file.file) for file in files if file.filename]

    @property
    def wants_part(self) -> bool:
        """Whether the page's script asks, to put the answer in place of a part of the page."""
        return "x-part" in self.request.headers

    @cached_property
    def env(self) -> Env:
        return load_env(self.home, self.path("env"))

    @cached_property
    def learner(self) -> Learner:
        self.held.enter_context(self.site.snapshot.lock)
        occupy(self.home, self)
        self.held.callback(vacate, self)
        learner = self.site.snapshot.learner()
        self.held.enter_context(learner.warehouse.read())
        self.notices += [Notice(problem) for problem in (*learner.problems, *take_notices(self.home.tracker))]
        return learner

    @cached_property
    def study(self) -> Study:
        return self.study_of(self.env)

    def study_of(self, env: Env) -> Study:
        return self.site.snapshot.study(self.learner, env)

    @cached_property
    def today(self) -> date:
        return self.site.clock.today()

    def here(self, *parts: object, **query: object) -> str:
        """An address in this subject."""
        return in_subject(self.env.name, *parts, **query)

    def rows(self, query: str, **parameters: object) -> list[Row]:
        """No rows without a warehouse. `$env` is this subject."""
        if "$env" in query:
            parameters["env"] = self.env.name
        with self.warehouse.read() as connection:
            if not connection:
                return []
            names = [column[0] for column in connection.execute(query, parameters).description]
            return [dict(zip(names, row, strict=True)) for row in connection.fetchall()]

    def part(self, template: str, **values: object) -> str:
        shared = {"env": self.env, "here": self.here} if "env" in self.request.path_params else {}
        return render(template, notices=self.notices, **shared, **values)

    def page(self, template: str, **values: object) -> Response:
        if "study" in vars(self):
            self.notices += map(Notice, self.study.notices)
        if "env" in self.request.path_params:
            self.site.last_subject = self.env.name
        return HTMLResponse(self.part(template, **self._frame(), today=self.today, **values))

    def _frame(self) -> dict[str, object]:
        self.notices[:0] = self.site.take_notices(self.given("told"))
        envs = load_envs(self.home)[0]
        listed = [env for env in envs if env.spec.status != "archived"]
        subject = next((env for env in envs if env.name == self.site.last_subject), next(iter(listed), None))
        query = self.request.url.remove_query_params("told").query
        address = url(*self.request.scope["path"].strip("/").split("/")) + f"?{query}" * bool(query)
        return {"root": self.request.state.root, "address": address, "subjects": listed, "subject": subject}

    def go(self, address: str, told: str = "", tone: Tone = "good") -> Response:
        """After a change, so that a reload does not make it again."""
        notices = [*self.notices, *[Notice(told, tone)] * bool(told)]
        target = URL(self.request.state.root + address.removeprefix("./")).remove_query_params("told")
        return RedirectResponse(
            target.include_query_params(told=self.site.keep_notices(notices)) if notices else target, 303
        )

    def go_back(self, told: str = "", tone: Tone = "good") -> Response:
        came_from, root = urlsplit(self.request.headers.get("referer", "")), self.request.state.root
        address = came_from.path.removeprefix(root) if came_from.path.startswith(root) else ""
        return self.go(address.lstrip("/") + f"?{came_from.query}" * bool(address and came_from.query), told, tone)

    def failed(self, problem: str, status: int) -> Response:
        if self.wants_part:
            return PlainTextResponse(problem, status)
        if self.request.method == "POST":
            return self.go_back(problem, "problem")
        return HTMLResponse(render("failure.html", notices=self.notices, **self._frame(), problem=problem), status)
