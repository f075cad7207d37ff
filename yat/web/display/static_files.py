"""Serves the style sheets and scripts at an address that changes when they do, so that a browser may keep them."""

import mimetypes
import zlib
from pathlib import Path

from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

_FOLDER = Path(__file__).parents[1] / "static"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
STATIC = f"static/{zlib.crc32(b''.join(path.read_bytes() for path in sorted(_FOLDER.rglob('*.*')))):x}"


class _KeptFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "private, max-age=31536000, immutable"
        return response


def static_route() -> Mount:
    # On Windows, Python takes these from the registry, where .js is often plain text, which no browser runs.
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    return Mount("/static/{version}", _KeptFiles(directory=_FOLDER))
