"""Drafts a chapter's points with no model: its terms, what its author set, and failing that, what it says."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from yat.extract.notes.labels import is_label
from yat.extract.roles import split_number
from yat.home.env.point_map import Point, WrittenIdea, WrittenQuestion
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.claims import claims_in
from yat.rules.drafting.code_predictions import CodeProblem, example_in, problems_in
from yat.rules.drafting.definitions import term_id
from yat.rules.drafting.main_ideas import main_ideas
from yat.rules.drafting.notes.senses import known_terms
from yat.rules.drafting.notes.terms import with_note_terms
from yat.rules.drafting.notes.wording import is_personal
from yat.rules.drafting.passages import Passage, is_topic, opening_of
from yat.rules.drafting.point_drafts import PointDraft, finished
from yat.rules.drafting.term_questions import APPARATUS, TermQuestion, term_questions_in
from yat.rules.drafting.textbook.author_points import AuthorPoints
from yat.rules.drafting.textbook.key_terms import figure_question, key_terms
from yat.rules.drafting.textbook.sections import BookSection, sections_of
from yat.rules.forms.short_answer import length_hint
from yat.rules.guard.key_masking import GAP, mask
from yat.rules.mastery.question_bank import meaning_prompt
from yat.text.dictionary import is_noun
from yat.text.formulas.spans import FORMULA
from yat.text.patterns import regex
from yat.text.tokens import content_terms, shorten, words

RULES_VERSION = 1  # raise it to have untouched chapters drafted anew
_PASSAGES_TO_A_POINT = 5  # a text with fewer points than that defines little, and is asked what it says
_IDEAS = 3
_TITLE_CHARS = 60
_DEFINES_NOTHING = regex(r":$|\bth(?:is|at) \w+\.$")  # it leads to a listing, or leans on the sentence before


def draft_chapter(text: ChapterText, earlier: Sequence[Point]) -> list[Point]:
    """The chapter's points, in teaching order. A term that the `earlier` points have is not drafted again."""
    draft = _ChapterDraft(text, earlier)
    sections, author = draft.sections, AuthorPoints(text, draft.sections)
    is_textbook = any(section.objectives or section.exercises for section in sections)
    sets_tasks = 2 * sum(bool(one.objectives or one.exercises) for one in sections[1:]) > len(sections) - 1
    if (note := text.chapter.source.note) and note.is_personal and not is_textbook:
        terms = [one for section in sections for one in draft.terms(section, only_key_terms=False)]
        return finished(terms, text.passages, earlier)
    drafts: list[PointDraft] = []
    for section in [*sections[1:], sections[0]]:  # the chapter's closing exercises may test any of its points
        own = draft.terms(section, only_key_terms=is_textbook and not draft.is_jotted)
        own += draft.code_problems(section)
        own += author.draft(section, own if section.title else drafts + own)
        is_welcome = is_textbook and not section.title and len(sections) > 1
        if not (is_welcome or sets_tasks or section.objectives or section.exercises or section.examples):
            own += draft.explanations(section, own, of_terms_too=not is_textbook)
        drafts += own
    # What mathematics says is in its formulas, and the prose between them does not stand alone.
    with_formulas = sum(any(FORMULA.search(block.text) for _, block in one.pieces) for one in text.passages)
    is_technical = with_formulas > len(text.passages) / 4
    if not (is_textbook or is_technical) and len(drafts) * _PASSAGES_TO_A_POINT < len(text.passages):
        drafts += [one for one in draft.claims() if all(one.passage is not other.passage for other in drafts)]
    points = finished(drafts, text.passages, earlier)
    # What comes before the first term under the chapter's own title is mostly a welcome.
    first = next((place for place, point in enumerate(points) if point.kind == "fact"), 0)
    return [p for place, p in enumerate(points) if place >= first or p.title != text.chapter.title or p.questions]


def further_terms(text: ChapterText, points: Sequence[Point]) -> list[Point]:
    """The terms that the chapter defines, and that none of the `points` is."""
    draft = _ChapterDraft(text, points)
    drafts = [one for section in draft.sections for one in draft.terms(section, only_key_terms=False)]
    return finished(drafts, text.passages, points)


class _ChapterDraft:
    def __init__(self, text: ChapterText, earlier: Sequence[Point]) -> None:
        self.text, self.sections = text, sections_of(text)
        self._note = text.chapter.source.note
        # A student's "Key terms" are some of the terms that matter, where an author's are all of them.
        self.is_jotted = bool(self._note and self._note.is_short and self._note.in_folder)
        glossary = [] if self.is_jotted else text.glossary
        at_the_back = () if glossary or self.is_jotted else text.glossary_at_the_back
        found = term_questions_in(text.passages, glossary, at_the_back)
        found = with_note_terms(text, self._note, found) if self._note else found
        self._terms = dict(zip(map(id, text.passages), found, strict=True))
        facts = [point for point in earlier if point.kind == "fact" and not point.lost]
        if self._note and self._note.is_short:
            self._known = known_terms([question for some in found for question in some], facts)
        else:
            self._known = {term_id(point.title) for point in facts}

    def _point(self, title: str, section: BookSection | None, page: int, **fields: object) -> Point:
        chapter, name = self.text.chapter, section.title if section else ""
        placed = {"unit": chapter.title, "section": name, "location": chapter.source.location(page)}
        return Point.model_validate({"id": "-", "title": title} | placed | fields)

    def terms(self, section: BookSection, *, only_key_terms: bool) -> list[PointDraft]:
        found = {
            term_id(question.keys[0]): (passage, question)
            for passage in reversed(section.passages)
            for question in reversed(self._terms[id(passage)])
            if term_id(question.keys[0]) not in self._known
        }
        new = list(reversed(found.values()))
        if only_key_terms:  # and not the chapter's own title, which stands over every question
            names = [one.keys[0] for _, one in new if term_id(one.keys[0]) != term_id(self.text.chapter.title)]
            everyday = {one.keys[0] for _, one in new if _is_everyday(one)}
            names = [name for name in names if name not in everyday]
            wanted = key_terms(names, section, self.text) if section.title else set(names)
            new = [(passage, question) for passage, question in new if question.keys[0] in wanted]
        self._known |= {term_id(question.keys[0]) for _, question in new}
        return [self._term(question, passage, section) for passage, question in new]

    def _term(self, question: TermQuestion, passage: Passage, section: BookSection) -> PointDraft:
        term, fields = question.keys[0], dict[str, object]()
        if question.prompt:
            fields["questions"] = [
                WrittenQuestion(ask=question.prompt, answers=question.keys, hints=self._hints(question))
            ]
        else:
            of_what = re.search(rf"\bis the ({re.escape(term)} of) (?:the|an?) (\w+)\.", question.evidence)
            fields["ask"] = meaning_prompt(f"{of_what[1]} the {of_what[2]}" if of_what else term)
            fields["ideas"] = [WrittenIdea(about=f"what “{term}” means", says=question.meaning)]
        point = self._point(term, section, question.page.number, kind="fact", quote=question.evidence, **fields)
        shown = (
            figure_question(term, question.meaning or question.evidence, passage, self.text)
            if question.prompt
            else None
        )
        about = question.prompt.partition("\n")[2] or question.meaning
        return PointDraft(point, passage, about, exercises=[shown] if shown else [])

    def _hints(self, question: TermQuestion) -> tuple[str, ...]:
        """The term's length, and then another sentence with a gap for the same term."""
        needle = question.keys[0].casefold()[:-1]
        uses = [
            masked
            for passage in self.text.passages
            for _, sentence, _ in (passage.sentences if is_topic(passage.section) else ())
            if needle in sentence.casefold() and sentence not in question.evidence and len(words(sentence)) > 6
            if sentence[0].isupper() and sentence.endswith(".") and not APPARATUS.search(sentence)
            if GAP in (masked := mask(sentence, question.keys)) and masked not in question.prompt
        ]
        return (length_hint(question.keys[0]), f"The same term fills this gap: “{min(uses, key=len)}”") if uses else ()

    def _subsections(self, section: BookSection) -> Iterator[tuple[str, list[Passage], list[str]]]:
        """Each with its title, its passages, and the sentences that its terms are asked by."""
        for title, group in groupby(section.passages, key=lambda passage: passage.section):
            passages = list(group)
            asked = [question.evidence for passage in passages for question in self._terms[id(passage)]]
            if is_topic(title) and self._note and is_label(title):
                yield f"{self.text.chapter.source.title}: {title}", passages, asked
            elif is_topic(title):
                yield split_number(title)[1] or self.text.chapter.title, passages, asked

    def code_problems(self, section: BookSection) -> list[PointDraft]:
        """A subsection whose listings can be predicted is a procedure."""
        drafts = []
        for title, passages, asked in self._subsections(section):
            if problems := sorted(problems_in(passages), key=lambda problem: _was_on_screen(problem, passages, asked)):
                page, first = problems[0]
                worked = f"{first.ask.partition(chr(10))[2]}\n{first.answers[0]}"
                point = self._point(
                    title,
                    section,
                    page.number,
                    kind="procedure",
                    quote=first.quote,
                    example=example_in(passages, problems),
                    ideas=[WrittenIdea(about="your own case, each step, and its result", says=worked)],
                    questions=[problem.question for problem in problems],
                )
                drafts.append(PointDraft(point, passages[-1]))
        return drafts

    def explanations(self, section: BookSection, own: Sequence[PointDraft], *, of_terms_too: bool) -> list[PointDraft]:
        """For each other subsection, the meanings of the terms that one page defines, or else its main sentences."""
        drafts = []
        for title, passages, asked in self._subsections(section):
            here = [draft for draft in own if any(draft.passage is passage for passage in passages)]
            if any(draft.point.kind == "procedure" for draft in here) or (here and not of_terms_too):
                continue
            # In a short note, to explain its terms together would only ask for their meanings again.
            facts = [one for one in here if not self.is_jotted and not _DEFINES_NOTHING.search(one.point.quote)]
            pages = (list(some) for _, some in groupby(facts, key=lambda draft: draft.point.location))
            terms = max(pages, key=len, default=[])[:_IDEAS]
            if len(terms) > 1:
                ideas = [WrittenIdea(about=f"what “{one.point.title}” means", says=one.point.quote) for one in terms]
                point = self._point(title, section, 1, quote=opening_of(ideas[-1].says), ideas=ideas)
                point = point.model_copy(update={"location": terms[0].point.location})
                drafts.append(PointDraft(point, passages[-1], needs=terms))
            elif found := main_ideas(title, passages, self.text.passages, asked):
                point = self._point(title, section, found[0], quote=opening_of(found[1][-1].says), ideas=found[1])
                drafts.append(PointDraft(point, passages[-1]))
        return drafts

    def claims(self) -> list[PointDraft]:
        passages, drafts = [passage for passage in self.text.passages if is_topic(passage.section)], []
        for claim in (claim for claim in claims_in(passages) if not (self._note and is_personal(claim.quote))):
            title, passage = shorten(claim.title, _TITLE_CHARS), next(p for p in passages if p.has(claim.quote))
            section = next(section for section in self.sections if any(p is passage for p in section.passages))
            point = self._point(title, section, claim.page.number, quote=claim.quote, ask=claim.ask, ideas=[claim.idea])
            drafts.append(PointDraft(point, passage))
        return drafts


def _is_everyday(question: TermQuestion) -> bool:
    """A common noun whose meaning takes three words: "the instrument that magnifies an object"."""
    is_common = is_noun(question.keys[0]) and question.meaning and question.meaning != question.evidence
    return bool(is_common) and len(set(content_terms(question.meaning))) <= 3


def _was_on_screen(problem: CodeProblem, passages: list[Passage], asked: list[str]) -> bool:
    """Whether a term's passage has shown this listing already, so that another problem makes the better gate."""
    return any(passage.has(problem.question.quote) and any(map(passage.has, asked)) for passage in passages)
