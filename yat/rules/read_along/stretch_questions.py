"""Picks the questions on a stretch that has just been read: up to three short ones, and then one explanation."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from yat.extract.quotes import MAX_PHRASE_CHARS, find_phrase
from yat.extract.roles import split_number
from yat.extract.textbook.titles import is_glossary
from yat.home.env.point_map import Point, WrittenIdea
from yat.records.kinds import Purpose, Question
from yat.rules.drafting.definitions import term_id, unbulleted
from yat.rules.drafting.main_ideas import main_ideas
from yat.rules.drafting.passages import opening_of
from yat.rules.drafting.point_drafts import free_id, taken_ids
from yat.rules.drafting.term_questions import term_questions_in
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery import question_bank, reviews_due
from yat.rules.mastery.mastery_map import MasteryMap, PointStatus
from yat.rules.read_along.bookmarks import Bookmark
from yat.rules.read_along.stretches import Stretch
from yat.text.tokens import content_terms, sentences

_SHORT_QUESTIONS = 3  # lessons take up the points that are left
_CHECKS = 2  # on a stretch that has no point with a short question


class StretchQuestion(NamedTuple):
    status: PointStatus | None
    question: Question
    purpose: Purpose


def points_in(stretch: Stretch, points: Sequence[Point]) -> list[Point]:
    """The points whose quotes are in the stretch. The page would not tell, as it may belong to two stretches."""
    text = "\n".join(stretch.texts)
    pages = {paragraph.spot.location for paragraph in stretch.paragraphs}
    return [
        point
        for point in points
        if (find_phrase(text, point.anchor[:MAX_PHRASE_CHARS]) if point.anchor else point.location in pages)
    ]


def short_question(
    stretch: Stretch, here: Sequence[PointStatus], mastery: MasteryMap, mark: Bookmark, today: date
) -> StretchQuestion | None:
    asked = {question.name for question in mark.asked if not question.is_explanation}
    if len(asked) >= _SHORT_QUESTIONS or mark.has_explanation:
        return None
    for status in here:
        if asked.isdisjoint(status.names) and (pick := _short(stretch, status, mastery, today)):
            return pick
    if any(not asked.isdisjoint(status.names) for status in here):
        return None
    checks = list(_checks(stretch, mastery))[:_CHECKS]
    return next((StretchQuestion(None, question, "check") for question in checks if question.id not in asked), None)


def explanation(
    stretch: Stretch, here: Sequence[PointStatus], mastery: MasteryMap, mark: Bookmark, today: date
) -> StretchQuestion | None:
    for status in here if not mark.has_explanation else ():
        point = status.point
        is_open_concept = point.kind == "concept" and reviews_due.is_open(status)
        if is_open_concept and (gate := reviews_due.gate_now(mastery, status, today, spaced=False)):
            source = stretch.start.chapter.source
            if not (gate.label or point.ask) and point.title.startswith(
                source.title
            ):  # a text with no headings, whose title may be a file's name
                prompt = f"Say in your own words what {source.stem} tells you here, {stretch.span}."
                gate = gate.model_copy(update={"prompt": prompt})
            return StretchQuestion(status, gate, "gate")
    return None


def _short(stretch: Stretch, status: PointStatus, mastery: MasteryMap, today: date) -> StretchQuestion | None:
    gate = reviews_due.gate_now(mastery, status, today, spaced=False) if reviews_due.is_open(status) else None
    if gate and (warm_up := question_bank.warm_up(status.point, mastery.progress)):
        return StretchQuestion(status, warm_up, "check")
    if not gate or form_of(gate).in_own_words or gate.label:  # a lesson works the example before the exercise
        return None
    # The reader has just seen what a listing prints, so predicting it would show nothing.
    listings = (paragraph.block.text for paragraph in stretch.paragraphs if paragraph.block.kind == "code")
    was_shown = status.point.kind == "procedure" and any(gate.prompt.splitlines()[-1] in code for code in listings)
    return None if was_shown else StretchQuestion(status, gate, "gate")


def _checks(stretch: Stretch, mastery: MasteryMap) -> Iterator[Question]:
    """Questions on the terms that it defines and the map leaves out, which check the reading."""
    source = stretch.start.chapter.source
    mapped = {term_id(point.title) for point in mastery.map.points}
    found = [
        (term_question, passage)
        for chapter in stretch.chapters
        for passages in [stretch.passages(chapter)]
        for passage, term_questions in zip(passages, term_questions_in(passages, ()), strict=True)
        for term_question in term_questions
        if term_question.prompt and term_id(term_question.keys[0]) not in mapped
    ]
    for term_question, passage in sorted(found, key=lambda pair: -pair[0].strength):
        yield Question(
            id=question_bank.identity(term_question.prompt, term_question.keys[0]),
            prompt=term_question.prompt,
            keys=term_question.keys,
            evidence=term_question.evidence,
            citation=source.citation(term_question.page, passage.section),
        )


def concept_for(stretch: Stretch, here: Sequence[Point], every: Sequence[Point]) -> Point | None:
    """A new concept for a stretch that has none on the map, if one of its sentences states an idea."""
    chapter = stretch.chapters[-1]
    passages = [passage for passage in stretch.passages(chapter) if not is_glossary(passage.section)]
    if any(point.kind == "concept" for point in here) or not passages:
        return None
    title = split_number(passages[0].section)[1] or chapter.source.title
    found = main_ideas(title, passages, passages, [point.anchor for point in here])
    if not found:
        return None
    if not passages[0].section or any(point.title.casefold() == title.casefold() for point in every):
        title = f"{title}, {stretch.span}"
    return Point(
        id=free_id(title, taken_ids(every)),
        title=title,
        unit=chapter.title,
        location=chapter.source.location(found[0]),
        quote=opening_of(found[1][-1].says),
        ideas=found[1],
    )


def point_for_retelling(stretch: Stretch, retelling: str, title: str, every: Sequence[Point]) -> Point | None:
    """A new concept on the sentence that is closest to the learner's retelling."""
    said, source = set(content_terms(retelling)), stretch.start.chapter.source
    prose = [(p, sentence) for p in stretch.paragraphs if p.block.is_quotable for sentence in sentences(p.block.text)]
    if not prose:
        return None
    paragraph, sentence = max(prose, key=lambda pair: len(said.intersection(content_terms(pair[1]))))
    ideas = (WrittenIdea(about="its main point", says=unbulleted(sentence)),)
    title = title or f"{split_number(stretch.title)[1] or source.title}, {stretch.span}"
    return Point(
        id=free_id(title, taken_ids(every)),
        title=title,
        unit=paragraph.chapter.title,
        location=paragraph.spot.location,
        quote=opening_of(ideas[0].says),
        ideas=ideas,
    )
