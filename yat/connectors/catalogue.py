"""The connectors that come with yat, and those that installed packages add."""

from collections.abc import Callable
from importlib import import_module

from yat.connectors.base import Connector, Findings, Query
from yat.plugins import Registry

_CODE = ("code", "api", "route", "endpoint", "function", "script", "test", "commit", "push", "repo", "repository")
_DESIGN = ("wireframe", "mockup", "prototype", "frame", "screen", "figma")
_WRITING = ("draft", "report", "essay", "document", "doc", "proposal", "section", "chapter")


def _look_in(module: str) -> Callable[[Query], Findings]:
    """Imports the module when it is asked, so that listing the connectors costs nothing."""
    return lambda query: import_module(f"yat.connectors.{module}").look(query)


def _built_ins() -> list[Connector]:
    return [
        Connector("git", "The commits of a local Git repository", _look_in("code.git"), _CODE, ("repo", "repository")),
        Connector("github", "The commits pushed to GitHub", _look_in("code.github"), (*_CODE, "github"), ("gh",)),
        Connector("figma", "The frames of a Figma file", _look_in("apps.figma"), _DESIGN),
        Connector(
            "google_docs", "A draft in Google Docs", _look_in("apps.google_docs"), _WRITING, ("gdocs", "google_doc")
        ),
        Connector(
            "document", "A draft in a local file or folder", _look_in("document"), _WRITING, ("documents", "file")
        ),
    ]


CONNECTORS = Registry("yat.connectors", Connector, _built_ins)
