"""Lists the web routes that a file of code declares. It knows how the common frameworks write one, and runs nothing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from yat.text.patterns import regex

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
_VERB = "|".join(METHODS)
_PATH = r"""r?["'`](?P<path>[^"'`]*)["'`]"""
_ROOTED = r"""["'`](?P<path>/[^"'`.\s]*)["'`]"""
_CLIENT = r"(?:\w*client|axios|requests?|httpx?|agent|cache|session|params|query|args|form|headers|env(?:iron)?)"

# Each stands for a family of frameworks. The first that fits a line decides.
_PREFIX = regex(
    rf"""(?:(?:prefix|namespace|scope)\W{{1,3}}?|(?:@Controller|@RequestMapping|\[Route|Group|\.nest)\((?:\w+\ ?=\ ?)?)
    {_PATH}(?!.*method)""",
    re.VERBOSE,
)
_DECLARATIONS = [
    regex(pattern, re.IGNORECASE)
    for pattern in (
        rf"^(?:@|#?\[)(?:\w+\.|Http)?(?P<verb>{_VERB}|route|api_route|request)(?:Mapping)?\b"  # Flask, Spring, Nest
        rf"(?:\((?:\w+ ?= ?)?\{{?{_PATH})?",
        rf"(?<![\w$])(?!{_CLIENT}\.)\w+(?:\.|::|->)(?:Map)?(?P<verb>{_VERB}|all|any)\({_ROOTED} ?,",  # Express, Gin
        rf"Route::(?P<verb>{_VERB}|(?:api)?resource)\({_PATH}",  # Laravel
        rf"(?:\b(?:re_)?path|\.route|\.Handle(?:Func)?|add_url_rule|router\.(?P<verb>register))\({_PATH}"  # Django, Go
        r"(?!.*\binclude\()",
        rf"\.add_(?P<verb>resource)\(\w+, ?{_PATH}",  # Flask-RESTful
        rf"^(?P<verb>{_VERB}|resources?) ?[ (][:\"'](?P<path>[\w/:{{}}-]*)",  # Rails, Sinatra, Ktor
        rf"^export (?:async )?(?:function|const) (?P<verb>(?-i:{_VERB}))\b",  # Next, SvelteKit
        rf"(?:\b(?:url|path|pathname) ?(?:===?|[:=])|^case) ?{_ROOTED}",  # by hand, or in a table of routes
    )
]
_ONE_HANDLER = regex(r"(?:^|/)(?:pages/)?api/")
_CHAINED = regex(rf"\.({_VERB})\(", re.IGNORECASE)
_STATED = regex(rf"\b(?:{_VERB})\b")
_PARAMETER = regex(r"<[^>]*>|\{[^}]*\}|\[[^\]]*\]|(?<=/):\w+|^:\w+")
_TEST_FILE = regex(r"(?:^|[/_.-])(?:tests?|specs?|e2e)(?:[/_.-]|$)|[a-z]Tests?\.\w+$")


class WebRoute(NamedTuple):
    path: str  # with the file's name and prefix before it, which is where most frameworks mount it
    methods: frozenset[str]
    line: str


def is_test_file(name: str) -> bool:
    return bool(_TEST_FILE.search(name))


def with_parameters_named(path: str) -> str:
    """The path with one word for every parameter, so `/orders/{id}` equals `/orders/<int:pk>`."""
    return _PARAMETER.sub(" parameter ", path)


def declared_in(file: str, source: str) -> Iterator[WebRoute]:
    lines, prefix = source.splitlines(), ""
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        if mount := _PREFIX.search(line):
            prefix = mount["path"]
        elif found := next(filter(None, (pattern.search(line) for pattern in _DECLARATIONS)), None):
            verb, path = (found.groupdict().get(name) or "" for name in ("verb", "path"))
            is_resource = verb.lower().rstrip("s").endswith(("resource", "register"))
            whole = f"{file}/{prefix}/{path}" + "/:id" * is_resource
            yield WebRoute(with_parameters_named(whole), _methods(verb.upper(), line, below), line)
        elif line.startswith("export default") and _ONE_HANDLER.search(file):
            yield WebRoute(with_parameters_named(file), frozenset(METHODS), line)


def _methods(verb: str, line: str, below: str) -> frozenset[str]:
    """Where the handler picks the method, any may be served."""
    if verb in METHODS:
        return frozenset([verb])
    chained = [] if below.startswith(".") else [method.upper() for method in _CHAINED.findall(line)]
    return frozenset(_STATED.findall(line) or chained or (["GET"] if verb == "ROUTE" else METHODS))
