"""Divides a chapter into the sections that its author teaches by, each with its objectives, examples and exercises."""

from dataclasses import dataclass, field

from yat.extract.document import Exercise
from yat.extract.roles import split_number
from yat.extract.textbook.titles import is_glossary, topic_of
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.definitions import unbulleted
from yat.rules.drafting.passages import Passage
from yat.rules.drafting.textbook.worked_examples import WorkedExample


@dataclass(eq=False)
class BookSection:
    title: str  # with its number; empty for the chapter's opening, and for what closes it
    passages: list[Passage] = field(default_factory=list)
    objectives: list[str] = field(default_factory=list)
    examples: list[WorkedExample] = field(default_factory=list)
    exercises: list[Exercise] = field(default_factory=list)

    @property
    def teaching(self) -> list[Passage]:
        """The passages that a question can be sent to."""
        return [p for p in self.passages if p.sentences and not is_glossary(p.section) and not p.is_example]


def sections_of(text: ChapterText, *, with_exercises: bool = True) -> list[BookSection]:
    """In the book's order. The first is the chapter's opening, which also has what closes the chapter as a whole."""
    exercises = text.exercises if with_exercises else []  # first, since it reads a skimmed chapter with its answers
    outline, places = text.chapter.source.sections, text.chapter.sections
    level = min((outline[place].level for place in places[1:] if place >= 0), default=0)
    sections, by_place = [BookSection("")], dict[int, BookSection]()
    current = sections[0]
    for place in places:
        if place > max(places.start, -1) and (heading := outline[place]).level == level:
            has_number = not heading.number or split_number(heading.title)[0]
            current = BookSection(heading.title if has_number else f"{heading.number} {heading.title}")
            current = sections[0] if topic_of(heading.title) else current
            sections += [current] * (current is not sections[0])
        by_place[place] = current
    for passage in text.passages:
        by_place[passage.pieces[0].block.section].passages.append(passage)
    for _, block in text.pieces:
        if block.purpose == "objective" and block.kind == "list" and block.reliable:
            by_place[block.section].objectives.append(
                " ".join(unbulleted(block.text).split()).partition(" * ")[0].rstrip(".;,")
            )
    for example in text.examples:
        by_place[example.pieces[0].block.section].examples.append(example)
    for exercise in exercises:
        by_place[text.at(exercise.places[-1:])[0].block.section].exercises.append(exercise)
    return sections
