"""Reads a project's enrolment, meeting notes and working files. yat keeps no copy of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from yat.errors import YatError, describe
from yat.extract.readers import FORMAT_OF
from yat.home.edited_files import read_text
from yat.home.env.env_file import Env
from yat.rules.project.meetings import Agreement, agreed_in, day_named
from yat.text.cleaning import clean
from yat.text.patterns import regex
from yat.text.tokens import shorten

MEETINGS, DRIVE = "meetings", "drive"
MAX_BYTES = 5_000_000
_MAX_FILES = 500  # in a folder
_ENROLMENT_CHARS = 400
# The rest are read as they stand.
_DOCUMENTS = ("pdf", "epub", "word", "open document", "rich text", "slides", "captions", "notebook")
_NOT_WORK = regex(r"\..*|node_modules|__pycache__|venv")  # a dot file may well hold a secret
_TELLING = regex(r"scor|enrol|level|course|track|cohort|program|start", re.IGNORECASE)


@dataclass
class Briefing:
    enrolment: str = ""
    agreements: list[Agreement] = field(default_factory=list)  # the latest meeting first
    problems: list[str] = field(default_factory=list)

    @property
    def told_enrolment(self) -> str:
        """The enrolment as a model is given it, which is also how a trace knows to leave it out."""
        return f"enrolment: {self.enrolment}" if self.enrolment else ""


def read_briefing(env: Env) -> Briefing:
    from yat.connectors.http.fetch import fetch_text

    briefing = Briefing()
    if env.spec.project.enrolment:
        try:
            briefing.enrolment = _essentials(fetch_text(env.spec.project.enrolment, env.folder))
        except YatError as error:
            briefing.problems.append(f"Your enrolment could not be read. {error}")
    meetings = files_in(env, MEETINGS)
    for name in sorted(meetings, key=lambda name: (_day_of(meetings[name]), name), reverse=True):
        try:
            briefing.agreements += agreed_in(text_of(meetings[name]), name)
        except (YatError, OSError) as error:
            briefing.problems.append(f"A meeting was left unread. {describe(error)}")
    return briefing


def files_in(env: Env, folder: str) -> dict[str, Path]:
    """The folder's files, by their path in the env. The folder may be a link, but no link in it may lead out."""
    root = (env.folder / folder).resolve()
    found = islice(_walk(root), _MAX_FILES)
    return {
        f"{folder}/{path.relative_to(root).as_posix()}": path for path in found if path.resolve().is_relative_to(root)
    }


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.glob("*")):
        if _NOT_WORK.fullmatch(path.name):
            continue
        if path.is_file():
            yield path
        elif not path.is_symlink():
            yield from _walk(path)


def text_of(path: Path) -> str:
    kind = FORMAT_OF.get(path.suffix.lower())
    if kind == "recording":
        raise YatError(f"{path.name} is a recording. Save its transcript beside it, as text or captions.")
    if path.stat().st_size > MAX_BYTES:
        raise YatError(f"{path.name} is over the limit of {MAX_BYTES // 1_000_000} MB.")
    if kind not in _DOCUMENTS:
        return clean(read_text(path))
    from yat.extract.readers import extract

    try:
        document = extract(path)
    except YatError as error:
        raise YatError(f"{path.name}: {error}") from None
    levels = [section.level for section in document.sections] + [1]  # the last is for a block before any section
    blocks = (block for page in document.pages for block in page.blocks)
    return "\n".join(
        f"{'#' * max(1, levels[block.section])} {block.text}" if block.kind == "heading" else block.text
        for block in blocks
    )


def _day_of(path: Path) -> str:
    """The meeting's date, from the file's name if it has one, since a copy or a sync changes the file's time."""
    changed = datetime.fromtimestamp(path.stat().st_mtime, UTC).date()
    return day_named(path.name, changed.year) or str(changed)


def _essentials(text: str) -> str:
    """Of a long record, the lines on the course and the score come first."""
    if len(" ".join(text.split())) > _ENROLMENT_CHARS:
        parts = re.split(r"\n|(?<=,)\s*(?=\")", text)
        text = " ".join(sorted(parts, key=lambda part: not _TELLING.search(part)))
    spaced = text.replace('":', '": ').replace(',"', ', "')
    return shorten(re.sub(r'[{}<>"\\]', "", spaced), _ENROLMENT_CHARS)  # then no request has to escape any of it
