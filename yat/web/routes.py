"""A screen's list of routes, and the addresses that lead to them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import quote, urlencode

from starlette.responses import Response

if TYPE_CHECKING:
    from yat.web.visit import Visit

Handler = Callable[["Visit"], Response]


class Routes(list[tuple[str, str, Handler]]):
    def get(self, path: str) -> Callable[[Handler], Handler]:
        return partial(self._add, "GET", path)

    def post(self, path: str) -> Callable[[Handler], Handler]:
        return partial(self._add, "POST", path)

    def _add(self, method: str, path: str, handler: Handler) -> Handler:
        self.append((method, path, handler))
        return handler


def url(*parts: object, **query: object) -> str:
    """From the app's root, which every page has as its base. A parameter with no value is left out."""
    given = urlencode({name: value for name, value in query.items() if value is not None and value != ""})
    return ("/".join(quote(str(part), safe=":@") for part in parts) or "./") + f"?{given}" * bool(given)


def in_subject(env: str, *parts: object, **query: object) -> str:
    return url("subjects", env, *parts, **query)
