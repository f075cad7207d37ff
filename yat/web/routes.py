"""A screen's list of routes."""

from collections.abc import Callable
from functools import partial

from starlette.responses import Response

from yat.web.visit import Visit

Handler = Callable[[Visit], Response]


class Routes(list[tuple[str, str, Handler]]):
    def get(self, path: str) -> Callable[[Handler], Handler]:
        return partial(self._add, "GET", path)

    def post(self, path: str) -> Callable[[Handler], Handler]:
        return partial(self._add, "POST", path)

    def _add(self, method: str, path: str, handler: Handler) -> Handler:
        self.append((method, path, handler))
        return handler
