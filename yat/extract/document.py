"""The result of reading a file, a Document of pages, blocks and sections, and the locations that name its pages."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Literal

from yat.errors import YatError

BlockKind = Literal["prose", "heading", "code", "other"]
Role = Literal["body", "contents", "index", "licence", "blank", "scanned"]  # scanned: a picture, still unread
BLOCK_GAP = "\n\n"
SHORT_HASH = 8  # characters that name a version

_TIMESTAMP = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):([0-5]\d)")
_LOCATION = re.compile(r"(.+):([ps])(\d{1,9})", re.IGNORECASE)


@dataclass
class Block:
    kind: BlockKind
    text: str
    terms: tuple[str, ...] = ()  # what the author set in italics or bold
    section: int = -1  # its place in Document.sections; -1 before the first


@dataclass
class Page:
    """A physical page, or a section or fixed part of a source that has no pages."""

    number: int
    label: str
    blocks: list[Block]
    role: Role = "body"

    @property
    def text(self) -> str:
        return BLOCK_GAP.join(block.text for block in self.blocks)


@dataclass
class Section:
    title: str
    level: int
    page: int
    number: str = ""  # as printed, such as "9" or "9.2"


@dataclass
class Document:
    paged: bool
    pages: list[Page]
    sections: list[Section] = field(default_factory=list)
    title: str = ""
    warnings: list[str] = field(default_factory=list)  # what was left unread; they read on from the file's name


def location(stem: str, paged: bool, number: int) -> str:
    return f"{stem}:{'p' if paged else 's'}{number}"


def parse_location(text: str) -> tuple[str, bool, int]:
    match = _LOCATION.fullmatch(unicodedata.normalize("NFC", text.strip()))
    if not match:
        raise YatError(f"{text!r} is not a location. Write NAME:p14 for a page, or NAME:s2 for a section.")
    return match[1], match[2].lower() == "p", int(match[3])


def pinned(where: str, sha256: str) -> str:
    """The location in one version of its source: `notes@1a2b3c4d:s2`."""
    stem, paged, number = parse_location(where)
    return location(f"{split_version(stem)[0]}@{sha256[:SHORT_HASH]}", paged, number)


def split_version(stem: str) -> tuple[str, str]:
    """The stem itself, and the start of a version's hash if it names one."""
    name, _, version = stem.partition("@")
    return name, version.lower()


def cite(where: str, label: str) -> str:
    """For a model or a saved file: the printed number or the time in a recording, then the location."""
    if parse_location(where)[1]:
        return f"p. {label} ({where})"
    return f"{label} ({where})" if seconds_of(label) is not None else where


def timestamp(seconds: float) -> str:
    """The label of a part of a recording, as a player shows it: 4:05 or 1:04:05."""
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def seconds_of(label: str) -> int | None:
    match = _TIMESTAMP.fullmatch(label)
    return int(match[1] or 0) * 3600 + int(match[2]) * 60 + int(match[3]) if match else None
