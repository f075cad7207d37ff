"""Fetches the text of a file or a web page, such as the learner's enrolment. Nothing is cached."""

import re
from pathlib import Path

from yat.connectors.base import CouldNotCheck, existing
from yat.connectors.limits import Deadline
from yat.errors import YatError, describe
from yat.text.cleaning import clean
from yat.text.decoding import text_of

TOKEN_VARIABLE = "YAT_ENROLMENT_TOKEN"
SECONDS = 3  # a lesson's opener waits for it
MAX_BYTES = 1_000_000


def fetch_text(target: str, folder: Path) -> str:
    is_address = re.match(r"\s*https?://", target, re.IGNORECASE)
    text = _download(target) if is_address else _read(existing(target, folder))
    return clean(text).strip()


def _read(path: Path) -> str:
    if not path.is_file():
        raise CouldNotCheck(f"{path} is not a file. Name a text file.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise CouldNotCheck(f"{path} is over the limit of {MAX_BYTES / 1e6:g} MB. Name a shorter file.")
        content = path.read_bytes()
    except OSError as error:
        raise CouldNotCheck(describe(error)) from None
    return _text(str(path), content, None, is_html=path.suffix.lower() in (".html", ".htm"))


def _download(target: str) -> str:
    from yat.connectors.http.site import Site, address, token_in

    url = address(target)
    if not url:
        raise CouldNotCheck("The address is not a valid URL. Check it in env.toml.")
    token = token_in(TOKEN_VARIABLE)
    credentials = {"Authorization": f"Bearer {token}"} if token else {}
    with Site(url.host, url, credentials, Deadline(url.host, SECONDS), MAX_BYTES, may_leave=True) as site:
        reply = site.get(url, {})
    if reply.status in (401, 403):
        raise CouldNotCheck(
            f"{url.host} refused access (HTTP {reply.status}). Set {TOKEN_VARIABLE}; it is sent only over https."
        )
    if reply.status != 200:
        raise CouldNotCheck(f"{url.host} answered HTTP {reply.status}. Check the address, or try again later.")
    is_html = "html" in reply.headers.get("content-type", "").lower()
    return _text(f"The page at {url.host}", reply.body, reply.charset, is_html=is_html)


def _text(origin: str, content: bytes, encoding: str | None, *, is_html: bool) -> str:
    try:
        text = text_of(content, encoding, is_markup=is_html)
    except YatError:
        raise CouldNotCheck(f"{origin} is not text. Name a text file or a web page.") from None
    try:
        return _visible(text) if is_html else text
    except YatError:
        raise CouldNotCheck(f"{origin} is nested too deeply to read. Name a plainer page.") from None


def _visible(markup: str) -> str:
    from yat.extract.html.blocks import html_blocks
    from yat.extract.html.styling import styling_of
    from yat.extract.html.tree import parse_html

    tree = parse_html(markup.encode())
    pieces = html_blocks(tree.body, styling_of(tree, [{"hidden": ["nav"]}])) if tree.body else []
    return "\n".join(piece.block.text for piece in pieces)
