"""Fetches an address that the learner typed, and gives a file that can be added like any other."""

import codecs
import re
import unicodedata
from contextlib import suppress
from email.message import Message
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from yat.errors import YatError
from yat.text.decoding import text_of

if TYPE_CHECKING:
    from yat.connectors.http.routes import Network
    from yat.connectors.http.site import HttpResponse

_LONGEST_NAME = 60
_SAYS_NOTHING = re.compile(r"index|default|home|main|view|download|content|file|get|raw|export|pub|edit|\d{0,3}", re.I)
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)  # no file can be called so on Windows
# Browsers read each of these as a larger encoding, and pages rely on it.
_AS_BROWSERS_READ = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
}


class Fetched(NamedTuple):
    path: Path
    name: str  # of that file, with the ending of its format
    address: str  # as typed, less any password or token


def is_address(text: str) -> bool:
    """Whether it is meant as an address and not as a path. It may yet be one that `fetch_source` refuses."""
    return bool(re.match(r"\s*[a-z][a-z0-9+.-]+://", text, re.IGNORECASE))


def fetch_source(url: str, folder: Path, network: "Network | None" = None) -> Fetched:
    """Writes one file into `folder`. The same article gives the same bytes. No error's message holds a secret."""
    from yat.connectors.http.download import download, typed_address, without_secrets
    from yat.connectors.http.routes import Network

    typed = typed_address(url)
    address = without_secrets(typed)
    try:
        reply = download(typed, network or Network())
    except YatError as error:
        raise YatError(f"Could not fetch {address}: {error}") from None
    try:
        content, suffix, title = _file_of(reply)
    except YatError as error:
        raise YatError(f"Could not add {address}: {error}") from None
    steps = PurePosixPath(typed_address(address).path).parts[1:]
    names = [_stem(_given_name(reply)), _stem(steps[-1]) if steps else "", title, *reversed(steps[:-1]), typed.host]
    stem = next((name for name in map(_safe, names) if not _SAYS_NOTHING.fullmatch(name)), "page")
    path = folder / f"{stem}{suffix}"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return Fetched(path, path.name, address)


def _file_of(reply: "HttpResponse") -> tuple[bytes, str, str]:
    """Its bytes, its ending, and its title if it is a page."""
    from yat.sources.links.file_kinds import TEXT_SUFFIXES, suffix_of
    from yat.sources.links.pages import copy_of_page

    if not reply.body.strip():
        raise YatError("the site sent an empty page. Check it in your browser.")
    named = PurePosixPath(_given_name(reply) or reply.url.path).suffix.lower()
    suffix = suffix_of(reply.body, reply.headers.get("content-type", ""), named)
    if suffix in (".html", ".xhtml"):
        markup, title = copy_of_page(reply, _charset(reply), xhtml=suffix == ".xhtml")
        return markup.encode(), ".html", title
    charset = _charset(reply) if suffix in TEXT_SUFFIXES else None
    return text_of(reply.body, charset).encode() if charset else reply.body, suffix, ""


def _charset(reply: "HttpResponse") -> str | None:
    """The one that the header names. UTF-8 is many a server's default, right or wrong, and needs no naming."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup(reply.charset or "").name
        "".encode(name)  # some codecs are not for text
        if "escape" not in name and name not in ("idna", "punycode", "utf-7", "utf-8", "undefined"):
            return _AS_BROWSERS_READ.get(name, name)
    return None


def _given_name(reply: "HttpResponse") -> str:
    header = Message()
    header["content-disposition"] = reply.headers.get("content-disposition", "")
    return re.split(r"[/\\]", header.get_filename(""))[-1]


def _stem(name: str) -> str:
    """A script's name says nothing of what it serves, and the digits after the dot in 1706.03762 are no ending."""
    stem, ending = re.fullmatch(r"(.*?)(\.[A-Za-z][A-Za-z0-9]{1,7})?", name, re.DOTALL).groups("")  # type: ignore[union-attr]
    return "" if ending.lower() in (".php", ".asp", ".aspx", ".jsp", ".cgi") else stem


def _safe(name: str) -> str:
    name = re.sub(r"[^\w.+-]+", "-", unicodedata.normalize("NFC", name))[:_LONGEST_NAME].strip("-._")
    return f"page-{name}" if _DEVICE.fullmatch(name) else name
