"""Takes erased notes off the notebook's pages. What else the learner wrote there stays."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from yat.forget.repeated_words import Phrases, runs_of
from yat.home.env.point_map import Point
from yat.records.kinds import NoteKept
from yat.rules.drafting.definitions import term_id
from yat.rules.memory import notebook_pages
from yat.text.tokens import words

_SECTION = re.compile(r"^(?=## \d{4}-\d\d-\d\d · (?:gate|revision|spelling)\b)", re.MULTILINE)
_BUILDS_ON = re.compile(r"^Builds on: (.*?)(\r?\n)", re.MULTILINE)
_COMPILED = b"<!-- Compiled by yat"


def wording_of(erased: Sequence[NoteKept], kept: Sequence[NoteKept]) -> Phrases:
    """What is left of an erased note once it has been edited by hand."""
    own = {run for note in kept if note.origin != "hand" for run in runs_of(note.text)}
    return Phrases({run for note in erased for run in runs_of(note.text)} - own)


def notebook_edits(
    folder: Path, erased: Sequence[NoteKept], kept: Sequence[NoteKept], points: Sequence[Point]
) -> dict[Path, bytes | None]:
    """The new content of each file in the env's folder that changes, or None for one that goes."""
    edits: dict[Path, bytes | None] = {}
    names = {term_id(name) for point in points for name in (point.id, point.title, *point.was)} - {""}
    ids = {name for point in points for name in (point.id, *point.was)}
    gone = {tuple(words(note.text)) for note in erased} - {tuple(words(note.text)) for note in kept}
    wording, noted = wording_of(erased, kept), {note.point for note in erased}
    for path in sorted(path for path in (folder / "notebook").rglob("*.md") if path.is_file()):
        page = path.read_bytes().decode(errors="surrogateescape")
        point = notebook_pages.point_of(page.replace("\r\n", "\n").removeprefix("\ufeff"))
        if point in ids if point else term_id(path.stem) in names:
            edits[path] = None
            continue
        sections = [part for part in _SECTION.split(page) if tuple(words(part.partition("\n")[2])) not in gone - {()}]
        if point in noted or (not point and term_id(path.stem) in map(term_id, noted)):
            sections = [part if _is_kept(part, kept) else wording.struck_from(part) for part in sections]
        edited = _BUILDS_ON.sub(lambda line: _links_without(line, names), "".join(sections))
        if edited != page:
            is_empty = not notebook_pages.bodies(edited.replace("\r\n", "\n"))
            edits[path] = None if is_empty else edited.encode(errors="surrogateescape")
    book = folder / "book.md"
    if (erased or points) and book.is_file() and book.read_bytes().startswith(_COMPILED):
        edits[book] = None
    return edits


def _is_kept(section: str, kept: Sequence[NoteKept]) -> bool:
    body = words(section.partition("\n")[2])
    return any(words(note.text) == body for note in kept if note.origin != "hand")


def _links_without(line: re.Match[str], names: Collection[str]) -> str:
    links = [link for link in line[1].split(", ") if term_id(link.strip("[]")) not in names]
    return f"Builds on: {', '.join(links)}{line[2]}" if links else ""
