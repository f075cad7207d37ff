"""The page of each source that was last open in the browser."""

from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from yat.extract.document import parse_location
from yat.home.paths import Home, write_whole

_Places = TypeAdapter(dict[str, str])


def bookmarks(home: Home, env: str) -> dict[str, str]:
    """Locations by stem, the latest last."""
    with suppress(FileNotFoundError, ValidationError):
        return _Places.validate_json(home.web_bookmarks(env).read_bytes())
    return {}


def mark(home: Home, env: str, where: str) -> None:
    others = {stem: place for stem, place in bookmarks(home, env).items() if stem != parse_location(where)[0]}
    with suppress(OSError):  # a full disk need not stop the reading
        write_whole(home.web_bookmarks(env), _Places.dump_json(others | {parse_location(where)[0]: where}))
