"""What is known of a note besides its text: its names, its links, and whether it is there to be studied."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from yat.extract.document import Block, Document
from yat.records.kinds import SourceAdded
from yat.text.patterns import regex

_MOST_LINKS = 8  # of a note that has more, the first; the rest are seldom what it builds on
_SHORT_CHARS = 12_000
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = regex(
    r"(?:[a-z]+day,? )?(?:20\d\d[-_. ]?(?:\d\d?[-_. ]?\d\d?|w\d\d?)|\d\d?[-_.]\d\d?[-_.](?:20)?\d\d"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?,? 20\d\d|\d\d? {_MONTH},? 20\d\d)(?:[ ,-]+(?:[a-z]+day|[a-z]{{3}}))?"
)
_ORGANISER = regex(
    r"home|index|inbox|dashboard|readme|tasks|packing|.*\b(?:to[ -]?dos?|moc|map of content|template|meeting|agenda"
    r"|timetable|syllabus|deadlines|(?:course|module|exam) (?:info\w*|admin|logistics|handbook|dates)"
    r"|(?:reading|shopping|packing|wish|check) ?list"
    r"|(?:essay|study|revision) plan|(?:dai|week|month)ly review)\b.*"
)
_ORGANISERS = regex(r"[\W\d_]*(?:templates?|templater|vorlagen|plantillas|modèles|daily(?: notes)?|journals?|diary)")
_FURTHER = regex(r"(?i)[\W\d]*(?:see also|links|backlinks|references|sources|further reading|next|.*\brelated)\b")
_NOTION_ID = regex(r" [0-9a-f]{32}$")


class Note(NamedTuple):
    path: str  # of its file, with forward slashes and no extension
    aliases: Sequence[str] = ()
    links: Sequence[str] = ()  # to the notes that it may build on, as they are written
    is_personal: bool = False  # a diary, a list of things to do, an index or a template
    is_short: bool = False
    in_folder: bool = False

    @property
    def name(self) -> str:
        return _NOTION_ID.sub("", self.path.rpartition("/")[2])


def note_of(source: SourceAdded, document: Document) -> Note | None:
    if not document.is_note:
        return None
    note = Note(re.sub(r"\.\w+$", "", (source.origin or source.file).replace("\\", "/")), document.aliases)
    name, folder = note.name.casefold(), note.path.casefold().rpartition("/")[0].rpartition("/")[2]
    is_personal = bool(_DAY.fullmatch(name) or _ORGANISER.fullmatch(name) or _ORGANISERS.fullmatch(folder))
    blocks = [block for page in document.pages for block in page.blocks]
    titles = [*(section.title for section in document.sections), ""]
    links = (link for block in blocks if not is_personal for link in links_built_on(block, titles[block.section]))
    return note._replace(
        links=tuple(dict.fromkeys(links))[:_MOST_LINKS],
        is_personal=is_personal,
        is_short=not document.paged and sum(len(block.text) for block in blocks) <= _SHORT_CHARS,
        in_folder=source.in_folder,
    )


def links_built_on(block: Block, heading: str) -> tuple[str, ...]:
    """Those in what the note says, and not in its lists of other things to read."""
    return block.links if block.links and block.teaches and not _FURTHER.match(heading) else ()
