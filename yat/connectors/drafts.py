"""Turns a written draft, local or in Google Docs, into findings. A section with only a heading counts as empty."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from yat.connectors.base import Findings, Item, count_in_words
from yat.connectors.placeholders import is_placeholder
from yat.text.cleaning import one_line
from yat.text.tokens import counted, words

_UNTITLED = "Opening"


@dataclass
class Section:
    heading: str
    level: int
    lines: list[str] = field(default_factory=list)


@dataclass
class DraftOutline:
    """A file, or a tab of a document."""

    name: str
    opening: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)

    def start_section(self, heading: str, level: int) -> None:
        if heading.strip():
            self.sections.append(Section(one_line(heading), level))

    def write(self, text: str) -> None:
        lines = self.sections[-1].lines if self.sections else self.opening
        lines += [one_line(line) for line in text.splitlines() if not is_placeholder(line)]


def findings_of(drafts: Sequence[DraftOutline], unread: Iterable[str] = (), marker: str = "") -> Findings:
    """`unread` holds a note on each thing that could not be read."""
    items = tuple(item for draft in drafts for item in _items(draft, is_alone=len(drafts) == 1))
    parts = (lines for draft in drafts for lines in (draft.opening, *(section.lines for section in draft.sections)))
    written = counted(sum(len(words(line)) for lines in parts for line in lines), "word")
    summary = f"{written} in {count_in_words(items, 'section')}."
    notes = tuple(unread)
    return Findings(summary, items, notes, not notes, marker)


def _items(draft: DraftOutline, *, is_alone: bool) -> Iterable[Item]:
    opening, sections = draft.opening, draft.sections
    if not sections:
        yield Item(one_line(draft.name), "\n".join(opening), not opening)
        return
    # A title such as "Costs and risks" would vouch for sections that are still empty.
    if sections[1:] and all(section.level > sections[0].level for section in sections[1:]):
        opening, sections = opening + sections[0].lines, sections[1:]
    prefix = "" if is_alone else f"{one_line(draft.name)}: "
    if opening:
        yield Item(prefix + _UNTITLED, "\n".join(opening))
    for place, section in enumerate(sections):
        lines = section.lines or _lines_under(sections, place)
        yield Item(prefix + section.heading, "\n".join(lines), not lines)


def _lines_under(sections: list[Section], place: int) -> list[str]:
    following = (sections[later] for later in range(place + 1, len(sections)))
    subsections = takewhile(lambda section: section.level > sections[place].level, following)
    return [line for section in subsections for line in section.lines]
