"""Drafts a chapter's points with no model: a fact for each defined term, and a concept or procedure for a section."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from yat.extract.document import Page
from yat.extract.roles import split_number
from yat.extract.textbook.titles import is_glossary
from yat.home.env.point_map import Point, WrittenIdea, WrittenQuestion
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.code_predictions import CodeProblem, example_in, problems_in
from yat.rules.drafting.definitions import GlossaryEntry, term_id
from yat.rules.drafting.main_ideas import main_ideas
from yat.rules.drafting.passages import Passage
from yat.rules.drafting.term_questions import (
    APPARATUS,
    KEY_WORD,
    TermQuestion,
    glossary_in,
    term_questions_in,
    whole_sentences,
)
from yat.rules.forms.short_answer import length_hint
from yat.rules.guard.key_masking import GAP, mask
from yat.text.formulas.spans import split_outside_formulas
from yat.text.tokens import content_terms, words

_PREREQUISITES = 2  # of a term; more would let a single miss hold up half a chapter
_IDEAS = 3
_ANCHOR_WORDS = 10
_DEFINES_NOTHING = re.compile(r":$|\bth(?:is|at) \w+\.$")  # it leads to a listing, or leans on the sentence before


def draft_chapter(
    chapter: Chapter, passages: list[Passage], glossary: Sequence[GlossaryEntry], earlier: Sequence[Point]
) -> list[Point]:
    """The chapter's points, in teaching order. A term that the `earlier` points have is not drafted again."""
    draft = _ChapterDraft(chapter, passages, earlier)
    found = zip(passages, term_questions_in(chapter, passages, glossary), strict=True)
    for title, group in groupby(found, key=lambda pair: pair[0].section):
        section = list(group)
        facts = [fact for passage, term_questions in section for fact in draft.add_facts(passage, term_questions)]
        if not is_glossary(title):
            asked = [term_question.evidence for _, term_questions in section for term_question in term_questions]
            draft.add_section(
                split_number(title)[1] or chapter.title, [passage for passage, _ in section], facts, asked
            )
    # A term is an easier way into a chapter than an explanation, and what precedes the first is mostly a welcome.
    first = next((place for place, point in enumerate(draft.points) if point.kind == "fact"), 0)
    return draft.points[first:] + [point for point in draft.points[:first] if point.title != chapter.title]


def glossary_for(chapter: Chapter, pages: Callable[[range], Sequence[Page]]) -> list[GlossaryEntry]:
    """The entries of the next glossary in the source: the chapter's own, or the one at the back of the book."""
    source = chapter.source
    for index in range(max(0, chapter.sections.start), len(source.sections)):
        if is_glossary(source.sections[index].title):
            end = source.sections[index + 1].page if index + 1 < len(source.sections) else source.page_count
            return glossary_in(pages(range(source.sections[index].page, end + 1)), index)
    return []


def free_id(title: str, taken: set[str]) -> str:
    """A new id made from the title, which is not in `taken`. It is added to `taken`."""
    base = re.sub(r"[^\w+#]+", "-", title.casefold()).strip("-")[:48].strip("-") or "point"
    name = next(name for n in range(1, len(taken) + 2) if (name := base if n == 1 else f"{base}-{n}") not in taken)
    taken.add(name)
    return name


def taken_ids(points: Iterable[Point]) -> set[str]:
    """The ids that the points have, or once had."""
    return {name for point in points for name in (point.id, *point.was)}


def anchor_in(ideas: Sequence[WrittenIdea]) -> str:
    """The words that tie a concept to its passage. They are the last idea's, so the others come before them."""
    return " ".join(split_outside_formulas(ideas[-1].says)[:_ANCHOR_WORDS])


class _ChapterDraft:
    def __init__(self, chapter: Chapter, passages: list[Passage], earlier: Sequence[Point]) -> None:
        self.chapter, self.passages = chapter, passages
        self.points: list[Point] = []
        self._taken = taken_ids(earlier)
        self._titles = {point.title.casefold() for point in earlier if point.kind != "fact"}
        self._known = {term_id(point.title) for point in earlier if point.kind == "fact" and not point.lost}
        self._undefined: set[str] = set()
        self._sentences = [
            sentence
            for passage in passages
            for block in passage.paragraphs()
            if block.is_quotable and not is_glossary(passage.section)
            for context, sentence in whole_sentences(block.text)
            if context == sentence and sentence.endswith(".") and not APPARATUS.search(sentence)
        ]

    def add_facts(self, passage: Passage, term_questions: list[TermQuestion]) -> list[Point]:
        before, facts = [point for point in self.points if point.kind == "fact"], []
        for term_question in term_questions:
            term = term_question.keys[0]
            if term_id(term) not in self._known:
                self._known.add(term_id(term))
                if term_question.strength == KEY_WORD:
                    self._undefined.add(term)
                clue = f" {' '.join(content_terms(term_question.prompt.partition(chr(10))[2]))} "
                needed = [point.id for point in before if f" {' '.join(content_terms(point.title))} " in clue]
                question = WrittenQuestion(
                    ask=term_question.prompt, answers=term_question.keys, hints=self._hints(term_question)
                )
                facts.append(
                    Point(
                        id=free_id(term, self._taken),
                        title=term,
                        unit=self.chapter.title,
                        kind="fact",
                        requires=tuple(needed[-_PREREQUISITES:]),
                        location=self.chapter.source.location(term_question.page.number),
                        quote=term_question.evidence,
                        questions=(question,),
                    )
                )
        self.points += facts
        return facts

    def add_section(self, title: str, passages: list[Passage], facts: list[Point], asked: list[str]) -> None:
        """A section whose listings can be predicted is a procedure. Otherwise it needs something to explain."""
        problems = sorted(problems_in(passages), key=lambda problem: _was_on_screen(problem, passages, asked))
        where, ideas, needed = self._to_explain(title, passages, facts, asked)
        if problems:
            page, first = problems[0]
            worked = f"{first.ask.partition(chr(10))[2]}\n{first.answers[0]}"
            where, quote = self.chapter.source.location(page.number), first.quote
            ideas = (WrittenIdea(about="your own case, each step, and its result", says=worked),)
        elif ideas:
            quote = anchor_in(ideas)
        else:
            return
        if title.casefold() in self._titles:  # every chapter may have its "Summary"
            title = f"{title} ({self.chapter.title})"
        self._titles.add(title.casefold())
        self.points.append(
            Point(
                id=free_id(title, self._taken),
                title=title,
                unit=self.chapter.title,
                kind="procedure" if problems else "concept",
                requires=tuple(fact.id for fact in needed),
                location=where,
                quote=quote,
                example=example_in(passages, problems) if problems else "",
                ideas=ideas,
                questions=tuple(problem.question for problem in problems),
            )
        )

    def _to_explain(
        self, title: str, passages: list[Passage], facts: list[Point], asked: list[str]
    ) -> tuple[str, tuple[WrittenIdea, ...], list[Point]]:
        """The location, ideas and prerequisites of a section's concept, all from one page.

        The ideas are the meanings of its terms, if a page defines several, and otherwise its main sentences.
        """
        facts = [
            fact for fact in facts if fact.title not in self._undefined and not _DEFINES_NOTHING.search(fact.quote)
        ]
        pages = Counter(fact.location for fact in facts)
        where = next((where for where, count in pages.most_common(1) if count > 1), "")
        key_sentences: tuple[WrittenIdea, ...] = ()
        if not where and (found := main_ideas(title, passages, self.passages, asked)):
            where, key_sentences = self.chapter.source.location(found[0]), found[1]
        terms = [fact for fact in facts if fact.location == where][:_IDEAS]
        defined = tuple(WrittenIdea(about=f"what “{fact.title}” means", says=fact.quote) for fact in terms)
        return where, (defined + key_sentences)[: _IDEAS if len(terms) > 1 else 2], terms

    def _hints(self, term_question: TermQuestion) -> tuple[str, ...]:
        """The term's length, and then another sentence with a gap for the same term."""
        needle = term_question.keys[0].casefold()[:-1]
        uses = [
            masked
            for sentence in self._sentences
            if needle in sentence.casefold() and sentence not in term_question.evidence and len(words(sentence)) > 6
            if GAP in (masked := mask(sentence, term_question.keys)) and masked not in term_question.prompt
        ]
        if not uses:
            return ()
        return length_hint(term_question.keys[0]), f"The same term fills this gap: “{min(uses, key=len)}”"


def _was_on_screen(problem: CodeProblem, passages: list[Passage], asked: list[str]) -> bool:
    """Whether a term's passage has shown this listing already, so that another problem makes the better gate."""
    texts = (" ".join(" ".join(block.text for _, block in passage.pieces).split()) for passage in passages)
    return any(problem.question.quote in text and any(sentence in text for sentence in asked) for text in texts)
