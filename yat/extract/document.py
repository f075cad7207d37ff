"""The result of reading a file, a Document of pages, blocks and sections, and the locations that name its pages."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from yat.errors import YatError
from yat.extract.cards.card import Card
from yat.text.page_spans import is_page_span
from yat.text.patterns import regex

# How a block is set. A note is a footnote or other small print, and a caption is one that has found no figure.
# A flashcard is two blocks of the kind `card`: its front, and its back, which is an answer.
BlockKind = Literal["prose", "heading", "list", "code", "table", "figure", "equation", "caption", "note", "card"]
# What the author uses it for. An example's own blocks state its problem.
Purpose = Literal[
    "definition", "objective", "example", "example_step", "example_result", "exercise", "answer", "summary", "furniture"
]
PageRole = Literal["body", "contents", "index", "licence", "blank", "scanned"]  # scanned: a picture, still unread
PaperKind = Literal["questions", "answers"]
Arrival = Literal["added", "edited"]  # of a file that has just come
Place = tuple[int, int]  # a page's number, and a block's place on it
BLOCK_GAP = "\n\n"
SHORT_HASH = 8  # characters that name a version

_TIMESTAMP = regex(r"(?:(\d{1,3}):)?(\d{1,3}):([0-5]\d)")
_LOCATION = regex(r"(.+):([ps])(\d{1,9})", re.IGNORECASE)


class Box(NamedTuple):
    """A part of a PDF's page, in points from its lower left corner."""

    left: float
    bottom: float
    right: float
    top: float

    def union(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def touches(self, other: "Box", gap: float = 0) -> bool:
        is_beside = self.left - gap <= other.right and other.left - gap <= self.right
        return is_beside and self.bottom - gap <= other.top and other.bottom - gap <= self.top


class Look(NamedTuple):
    """What shows where an exercise or an example starts and ends. It is used while reading, and is not stored."""

    lead: str = ""  # the words in bold that open the block
    indent: float = 0  # in steps of about one letter's height
    frames: tuple[int, ...] = ()  # the boxes around it, from the outside in; each has a number of its own
    fold: int = 0  # the number of the innermost box around it that opens at a click
    is_fold_title: bool = False  # so it is what shows while that box is shut


@dataclass
class Block:
    kind: BlockKind
    text: str  # Markdown, with LaTeX between dollar signs; code is as it was printed
    terms: tuple[str, ...] = ()  # what the author set in italics or bold
    section: int = -1  # its place in Document.sections; -1 before the first
    purpose: Purpose | None = None
    label: str = ""  # as printed, such as "Figure 3.4" or "Example 2.1"
    alt: str = ""  # the description of a figure for those who cannot see it
    reliable: bool = True  # if not, its text has a gap where a formula is printed
    box: Box | None = None  # of a figure or an unreliable block in a PDF
    images: tuple[str, ...] = ()  # in any other format: their names inside the source's file
    card: Card | None = None  # all of the one whose front it is
    links: tuple[str, ...] = ()  # to other notes, as they are written
    anchor: str = ""  # the id by which other notes embed it
    embed: str = ""  # the address of the part of a note that it stands for
    depth: int = 0  # in a note, how many list items stand over it
    look: Look = field(default=Look(), compare=False, repr=False)

    @property
    def role(self) -> str:
        return self.purpose or self.kind

    @property
    def is_text(self) -> bool:
        return self.kind in ("prose", "list")

    @property
    def teaches(self) -> bool:
        return self.purpose not in ("exercise", "answer", "furniture") and self.kind != "card"

    @property
    def is_quotable(self) -> bool:
        """Whether a question or a key may be made of its sentences."""
        return self.is_text and self.reliable and self.purpose != "objective"

    @property
    def has_picture(self) -> bool:
        return bool(self.box or self.images)


@dataclass
class Answer:
    """An entry of an answer key. It says as much of its exercise's place as the key prints."""

    number: str
    text: str
    places: list[Place]
    chapter: str = ""
    section: str = ""
    heading: str = ""  # of the set of exercises
    reliable: bool = True
    stem: str = ""  # of its source, if that is not its exercise's
    paged: bool = True  # whether that source is
    repeats: str = ""  # the question, if the key prints it again


@dataclass
class Exercise:
    number: str  # as printed, like the chapter and the section
    question: str  # with its parts, but not its choices
    places: list[Place]  # of its blocks, after those of any instructions that it shares with others
    chapter: str = ""
    section: str = ""
    heading: str = ""  # that it stands under
    instructions: str = ""
    choices: list[str] | None = None
    reliable: bool = True
    page: int = 0
    answer: Answer | None = None
    marks: int = 0  # that a paper gives for it

    @property
    def key(self) -> str | None:
        """The book's answer, if it is in words that were read for certain."""
        return self.answer.text or None if self.answer and self.answer.reliable else None


@dataclass
class Page:
    """A physical page, or a section or fixed part of a source that has no pages."""

    number: int
    label: str
    blocks: list[Block]
    role: PageRole = "body"
    running_heads: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return BLOCK_GAP.join(block.text for block in self.blocks)

    def without_answers(self) -> "Page":
        """As a model may see it."""
        return replace(self, blocks=[block for block in self.blocks if block.purpose != "answer"])

    def reliable_part(self) -> "Page":
        """All that may be quoted."""
        return replace(self, blocks=[block for block in self.blocks if block.reliable])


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
    exercises: list[Exercise] = field(default_factory=list)
    loose_answers: list[Answer] = field(default_factory=list)  # to exercises that may be in another source
    unjoined_answers: int = 0
    skimmed: bool = False  # a long PDF, read only well enough to be searched
    is_note: bool = False  # Markdown, or a page from Notion
    aliases: tuple[str, ...] = ()  # other names by which notes link to this one
    paper: PaperKind | None = None  # if it is a past paper or a problem sheet, or the answers to one
    cover: str = ""  # the lines at the head of such a file that say which it is

    @property
    def cards(self) -> list[Card]:
        return [block.card for page in self.pages for block in page.blocks if block.card]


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
    return f"{label} ({where})" if seconds_of(label) is not None or is_page_span(label) else where


def timestamp(seconds: float) -> str:
    """The label of a part of a recording, as a player shows it: 4:05 or 1:04:05."""
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def seconds_of(label: str) -> int | None:
    match = _TIMESTAMP.fullmatch(label)
    return int(match[1] or 0) * 3600 + int(match[2]) * 60 + int(match[3]) if match else None
