"""Says what a link in a note leads to, and which words stand for it."""

from pathlib import PurePosixPath
from typing import Literal, NamedTuple
from urllib.parse import unquote

from yat.text.patterns import regex

UNNAMED_EMBED = "[Embedded text]"  # for a block of the same note

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".avif", ".tif", ".tiff", ".heic")
_NOTES = (".md", ".markdown", ".html")
_ATTACHMENTS = regex(r"(?i).*\.(?:pdf|mp[34]|m4a|wav|ogg|flac|webm|mov|mkv|canvas|base|csv|excalidraw(?:\.md)?)")
_SCHEME = regex(r"[A-Za-z][\w+.-]+:|//")
_NOTION_PAGE = regex(r"https://(?:www\.|app\.)?notion\.(?:so|com)/\S*?([0-9a-f]{32})(?:[?#].*)?")
NOTION_ID = regex(r"(?:^| )([0-9a-f]{32})$")
_SIZE = regex(r"(?:^|\|)\s*\d{1,5}(?:x\d{1,5})?\s*$")
_UNNAMED = regex(r"(?i)untitled.*|image|img|alt text|https?://.*|.*\.(?:png|jpe?g|gif|svg|webp)")


class Target(NamedTuple):
    kind: Literal["note", "picture", "other"]
    path: str  # as written, with no heading or block after it


def of_wikilink(inside: str) -> tuple[Target, str]:
    """From what stands between the brackets. The words are those that Obsidian shows, but for a block's id."""
    address, _, alias = inside.replace("\\|", "|").partition("|")
    path, *headings = (part.strip() for part in address.split("#"))
    path = path.partition("^")[0]
    if path.lower().endswith(_PICTURES):
        return Target("picture", path), description(alias)
    name = NOTION_ID.sub("", path.rpartition("/")[2].removesuffix(".md"))
    shown = [part for part in (name, *headings) if part and part[0] != "^" and not part.startswith("page=")]
    is_note = path and not _ATTACHMENTS.fullmatch(path)
    return Target("note" if is_note else "other", path), alias.strip() or " > ".join(shown)


def of_address(address: str) -> Target:
    """From the address of a Markdown link or of an HTML one."""
    if page := _NOTION_PAGE.fullmatch(address):
        return Target("note", page[1])
    path = unquote(address.partition("#")[0])
    if not path or _SCHEME.match(address):
        return Target("other", "")
    if path.lower().endswith(_PICTURES):
        return Target("picture", path)
    is_note = path.lower().endswith(_NOTES) or not PurePosixPath(path).suffix
    return Target("note" if is_note else "other", path)


def description(alt: str) -> str:
    """A picture's, without the size that Obsidian puts there, or the file's name that Notion does."""
    words = " ".join(_SIZE.sub("", alt).split())
    return "" if _UNNAMED.fullmatch(words) else words


def picture_at(address: str) -> str:
    """The path of the picture beside the note, or nothing if the address leads elsewhere."""
    target = of_address(address)
    return target.path if target.kind == "picture" else ""
