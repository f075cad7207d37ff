"""Finds what the book has for a question: its figures, the passages that teach it, and other words for the same."""

from collections.abc import Sequence
from itertools import pairwise

from yat.extract.document import Block, parse_location
from yat.extract.textbook.captions import label_key
from yat.records.kinds import Question
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.passages import Passage
from yat.rules.drafting.textbook.author_points import OBJECTIVE
from yat.rules.drafting.textbook.exercises import figure_checksum
from yat.rules.drafting.textbook.matching import Matcher, subject_of
from yat.rules.drafting.textbook.sections import sections_of
from yat.rules.forms.catalogue import form_of
from yat.rules.guard.key_masking import has_key
from yat.sources.references import Placed, with_referenced
from yat.study.drafting.course import Course
from yat.study.drafting.question_citations import passage_of
from yat.text.tokens import content_terms

_SUMMED_UP = 0.5  # of a question's words, for the summary to be worth showing
_DEFINITIONS = 3


def figures_named(course: Course, names: Sequence[str]) -> list[Placed]:
    """Those that the source still has, of the figures that a question names by location and checksum."""
    found = []
    for where, _, checksum in (name.rpartition("#") for name in names):
        stem, _, number = parse_location(where)
        blocks = (block for page in course.library.pages(stem, range(number, number + 1)) for block in page.blocks)
        found += [(number, b) for b in blocks if b.kind == "figure" and figure_checksum(b) == checksum][:1]
    return found


def figures_of(course: Course, question: Question) -> list[Placed]:
    """An exercise's own figures, and the figures and tables that it names."""
    own = figures_named(course, question.figures)
    if not question.label or not question.citation or question.paper:  # a paper's "Figure 1" is not the book's
        return own
    stem, _, page = parse_location(question.citation.location)
    named = with_referenced(course.library, stem, [(page, Block("prose", question.prompt))])[1:]
    return own + [placed for placed in named if placed not in own]


def figures_near(course: Course, question: Question) -> list[Placed]:
    """Its own, those that its passage names, or else the nearest one of the chapter."""
    if own := figures_of(course, question):
        return own
    if not (passage := passage_of(course, question)) or not question.citation:
        return []
    shown = with_referenced(course.library, question.citation.stem, passage.placed())
    if named := [placed for placed in shown if placed[1].kind in ("figure", "table")]:
        return named
    page, first = passage.pieces[0]
    figures = [
        (other.number, block)
        for text in _texts(course, question)
        for other, block in text.pieces
        if block.kind == "figure" and block.teaches and label_key(block.label)
    ]
    return sorted(figures, key=lambda one: (abs(one[1].section - first.section), abs(one[0] - page.number)))[:1]


def reading_for(course: Course, question: Question) -> list[Passage]:
    """The passages that teach it, in the book's order."""
    first = passage_of(course, question)
    if not first or not question.more_quotes:
        return [first] if first else []
    around = _around(course, question, first, whole_chapter=True)
    others = [next((passage for passage in around if passage.has(quote)), None) for quote in question.more_quotes]
    return [passage for passage in around if passage == first or any(passage is other for other in others)] or [first]


def paragraphs_for(course: Course, question: Question) -> list[str]:
    """What its section says on a question that has no answer, and then the glossary's words on its terms.

    Passages are whole, since sentences picked from several would read as one false account.
    """
    if not (reading := reading_for(course, question)):
        return []
    around, wanted = _around(course, question, reading[0]), subject_of(" ".join([question.prompt, *question.options]))
    summary = [one for one in around if one.pieces[0].block.purpose == "summary"]
    summed_up, share = Matcher(around).reading_for(wanted, summary)
    chosen = [*reading, *summed_up * (question.label == OBJECTIVE or share > _SUMMED_UP)]
    for before, passage in pairwise(around):  # a list is read to its end
        is_cut = before.pieces[-1].block.kind == "list" or before.pieces[-1].block.text.endswith(":")
        chosen += [passage] * (before in chosen and is_cut and passage.pieces[0].block.kind == "list")
    found = [
        block.text
        for passage in [one for one in chosen if one not in around] + [one for one in around if one in chosen]
        for block in passage.paragraphs()
        if block.reliable and (block.is_text or block.kind in ("equation", "code"))
    ]
    entries = (entry for text in _texts(course, question) for entry in text.glossary)
    named = [entry for entry in entries if has_key(question.prompt, [entry.term.partition(" (")[0]])]
    named.sort(key=lambda entry: -len(entry.term))
    return found + [f"{entry.term}: {entry.meaning}" for entry in named[:_DEFINITIONS]]


def other_passage(course: Course, question: Question, seen: Sequence[Passage]) -> Passage | None:
    """Another part of its section that is about the same."""
    reading = reading_for(course, question)
    around = _around(course, question, reading[0]) if reading else []
    terms = " ".join(form_of(question).telling_keys()) if not question.label else ""
    wanted = subject_of(f"{terms} {question.evidence} {question.prompt if question.label else ''}")
    others = [p for p in around if p.sentences and p not in (*reading, *seen) and p.terms >= set(content_terms(terms))]
    return next(iter(Matcher(around).reading_for(wanted, others)[0]), None)


def _texts(course: Course, question: Question) -> list[ChapterText]:
    cited = question.citation
    return [course.text_of(chapter) for chapter in course.chapters if cited and chapter.holds(cited.location)]


def _around(course: Course, question: Question, passage: Passage, *, whole_chapter: bool = False) -> list[Passage]:
    for text in _texts(course, question):
        for section in sections_of(text, with_exercises=False):
            if any(passage is other for other in section.passages):
                return text.passages if whole_chapter or not section.title else section.passages
    return [passage]
