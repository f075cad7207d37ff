"""All of one chapter that its points are drafted from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from yat.extract.document import Block, Document, Exercise, Page, Place
from yat.extract.textbook.captions import label_key
from yat.extract.textbook.titles import is_glossary
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.definitions import GlossaryEntry, entry_in
from yat.rules.drafting.notes.wording import is_personal
from yat.rules.drafting.passages import PageBlock, Passage, passages_of
from yat.rules.drafting.textbook.worked_examples import WorkedExample, examples_in


@dataclass(frozen=True)
class ChapterText:
    chapter: Chapter
    read: Callable[[range], Sequence[Page]]  # any pages of its source
    find_exercises: Callable[[], Sequence[Exercise]]  # on its pages, the first and last of which it may share
    find_labels: Callable[[], Iterable[str]]  # of the source's figures and tables

    @classmethod
    def of(cls, chapter: Chapter, document: Document) -> "ChapterText":
        return cls(
            chapter,
            lambda pages: document.pages[pages.start - 1 : pages.stop - 1],
            lambda: document.exercises,
            lambda: (block.label for page in document.pages for block in page.blocks if block.label),
        )

    @cached_property
    def labels(self) -> set[str]:
        return set(map(label_key, self.find_labels()))

    @cached_property
    def examples(self) -> list[WorkedExample]:
        return examples_in(self.pieces)

    @cached_property
    def pages(self) -> Sequence[Page]:
        return self.read(self.chapter.pages)

    @cached_property
    def passages(self) -> list[Passage]:
        return list(passages_of(self.chapter, self.pages))

    @cached_property
    def pieces(self) -> list[PageBlock]:
        body = (page for page in self.pages if page.role == "body")
        return [PageBlock(p, block) for p in body for block in p.blocks if block.section in self.chapter.sections]

    @cached_property
    def exercises(self) -> list[Exercise]:
        near = (one for one in self.find_exercises() if one.page in self.chapter.pages)
        if (note := self.chapter.source.note) and note.in_folder:  # its "Questions" may be the learner's doubts
            near = (one for one in near if one.key or not (note.is_personal or is_personal(one.question)))
        return [one for one in near if any(b.section in self.chapter.sections for _, b in self.at(one.places[-1:]))]

    def at(self, places: Sequence[Place]) -> list[PageBlock]:
        found = []
        for number, place in places:
            pages = [page for page in self.pages if page.number == number] or self.read(range(number, number + 1))
            found += [PageBlock(page, block) for page in pages for block in page.blocks[place : place + 1]]
        return found

    def title_over(self, block: Block) -> str:
        return self.chapter.source.sections[block.section].title if block.section >= 0 else ""

    @cached_property
    def glossary(self) -> list[GlossaryEntry]:
        """The chapter's own, which may stand in parts after its sections."""
        return _entries([block for _, block in self.pieces if is_glossary(self.title_over(block))])

    @cached_property
    def glossary_at_the_back(self) -> list[GlossaryEntry]:
        source = self.chapter.source
        for index in range(self.chapter.sections.stop, len(source.sections)):
            if is_glossary(source.sections[index].title):
                end = source.sections[index + 1].page if index + 1 < len(source.sections) else source.page_count
                pages = self.read(range(source.sections[index].page, end + 1))
                return _entries([block for page in pages for block in page.blocks if block.section == index])
        return []


def _entries(blocks: Sequence[Block]) -> list[GlossaryEntry]:
    entries: list[GlossaryEntry] = []
    for block in blocks:
        if block.is_quotable and (entry := entry_in(block, in_glossary=True)):
            entries.append(entry)
        elif entries and block.reliable and block.text[:1].islower() and not block.terms:  # cut by a page's end
            entries[-1] = entries[-1]._replace(meaning=" ".join([entries[-1].meaning, *block.text.split()]))
    return entries
