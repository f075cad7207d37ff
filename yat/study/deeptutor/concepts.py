"""Finds the excerpts and points that an env has on a concept, within one source, epic or unit if that is given."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from yat.errors import YatError
from yat.extract.document import cite, parse_location
from yat.rules.drafting.chapters import Chapter, find_chapter
from yat.rules.mastery.mastery_map import PointStatus
from yat.study.deeptutor.contents import KbDocument, notebook_pages, project_documents
from yat.study.lesson import Lesson
from yat.text.tokens import content_terms, shorten

_HITS, _HITS_TO_NARROW = 12, 200
_EXCERPT_CHARS = 900


class ConceptExcerpt(NamedTuple):
    source: str  # its name, as the registry has it
    heading: str
    text: str
    location: str = ""  # of one from the media


class Scope(NamedTuple):
    label: str
    holds: Callable[[str], bool]  # takes a location, or a document's path


class Concept:
    def __init__(self, lesson: Lesson, name: str, scope: str) -> None:
        self.lesson, self.name = lesson, name
        self._terms = set(content_terms(name))
        self.scope = self._scope(scope) if scope else Scope("", lambda _: True)

    @cached_property
    def _documents(self) -> list[KbDocument]:
        documents = list(notebook_pages(self.lesson))
        try:
            return [*project_documents(self.lesson), *documents]
        except YatError as error:
            self.lesson.notices.append(str(error))
            return documents

    def _scope(self, wanted: str) -> Scope:
        course, folded = self.lesson.course, wanted.casefold().strip("/")
        sources = course.library.sources()
        if source := next((s for s in sources if folded in map(str.casefold, (s.stem, s.file, s.title))), None):
            return Scope(source.title or source.stem, lambda where: where.rpartition(":")[0] == source.stem)
        paths = [one.source.name for one in self._documents]
        if within := {path for path in paths if f"/{folded}/" in f"/{path.casefold()}/"}:
            return Scope(wanted, within.__contains__)
        step = next((step for step in course.steps if step.title.casefold() == folded), None)
        found = find_chapter(wanted, course.chapters)
        if chapter := step.chapter if step else found and found[0]:
            return Scope(chapter.title, lambda where: where not in paths and self._is_in(chapter, where))
        if step:  # of the roadmap, with no chapter of its own
            return Scope(step.title, lambda _: True)
        epics = [epic[1] for path in paths if (epic := re.match(r"epics/([^/]+)/", path))]
        known = [*dict.fromkeys([*(s.stem for s in sources), *epics, *(step.title for step in course.steps)])]
        near = ", ".join(get_close_matches(wanted, known) or [*known[:8], *["and others"] * (len(known) > 8)])
        raise YatError(f"No source, epic or unit is named {wanted!r}." + f" Try: {near}." * bool(near))

    def _is_in(self, chapter: Chapter, where: str) -> bool:
        """Two chapters may share a page. A section belongs to the later one."""
        holders = [one for one in self.lesson.course.chapters if one.holds(where)]
        return chapter in (holders if chapter.source.paged else holders[-1:])

    @cached_property
    def excerpts(self) -> list[ConceptExcerpt]:
        """The best first. A document that seems to hold a secret is passed over here too."""
        library, found = self.lesson.library, []
        with library.read():
            hits = library.lookup(self.name, _HITS_TO_NARROW if self.scope.label else _HITS)
            for hit in [hit for hit in hits if self.scope.holds(hit.location)][:_HITS]:
                blocks = [
                    block.text
                    for block in library.locate(hit.location)[1].blocks
                    if block.kind != "heading" and block.purpose != "answer"
                ]
                heading = f"{hit.section} · " * bool(hit.section) + cite(hit.location, hit.page_label)
                text = max(blocks, key=self._fit, default=hit.snippet)
                found.append(ConceptExcerpt(parse_location(hit.location)[0], heading, text, hit.location))
        for document in (one for one in self._documents if self.scope.holds(one.source.name)):
            source, text = document.vetted(self.lesson.env.spec.knowledge_base.no_secrets_in)
            paragraphs = re.split(r"\n\s*\n", re.sub(r"(?ms)^#[^\n]*|\A---\n.*?\n---$|<!--.*?-->", "", text))
            if self._fit(best := max(paragraphs, key=self._fit))[0]:
                found.append(ConceptExcerpt(source.name, source.name, best.strip()))
        shares = {one: self._fit(f"{one.heading} {one.text}")[0] for one in found}
        on_it = [one for one in found if 2 * shares[one] > len(self._terms) or not self._terms]  # no stray word will do
        return [one._replace(text=_cut(one.text)) for one in sorted(on_it, key=lambda one: -shares[one])]

    def _fit(self, text: str) -> tuple[int, bool]:
        """A sort key: how many of the concept's words the text has, and then whether it is long enough to say much."""
        return len(self._terms.intersection(content_terms(text))), len(text) > 60

    def points(self) -> list[PointStatus]:
        """The points that name the concept. The best page's chapter is drafted first, if it has not been."""
        course, pages = self.lesson.course, [one.location for one in self.excerpts if one.location]
        course.draft([chapter for chapter in course.undrafted() if any(map(chapter.holds, pages[:1]))])
        near = (p for p in course.map.points if not self.scope.label or (p.location and self.scope.holds(p.location)))
        named = [p for p in near if self._terms and self._terms <= set(content_terms(f"{p.title} {p.quote} {p.unit}"))]
        named.sort(key=lambda point: (-self._fit(point.title)[0], point.location not in pages[:3]))
        return [status for point in named if not (status := self.lesson.mastery[point.id]).suspended]


def _cut(text: str) -> str:
    return text if len(text) <= _EXCERPT_CHARS else shorten(text, _EXCERPT_CHARS)
