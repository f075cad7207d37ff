"""Asks the questions of past papers and problem sheets: as the lessons reach them, in a mock exam, or by name."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from yat.errors import YatError
from yat.extract.document import Exercise, location, parse_location
from yat.extract.papers.pairing import set_name
from yat.extract.papers.wording import PAPER
from yat.records.kinds import Question
from yat.rules.drafting.chapters import Chapter, find_chapter
from yat.rules.drafting.passages import opening_of
from yat.rules.drafting.textbook.exercises import figure_checksum
from yat.rules.drafting.textbook.matching import Matcher, subject_of
from yat.rules.drafting.textbook.sections import sections_of
from yat.rules.mastery.roadmap import RoadmapStep
from yat.rules.messages.exercise_names import exercise_named
from yat.rules.papers.names import paper_named
from yat.rules.papers.questions import PaperQuestion, id_by_wording
from yat.study.drafting.question_citations import find_passage
from yat.study.mastery import next_point
from yat.study.study import Study
from yat.text.patterns import regex

_NAMED_PAPERS = 8
_CHAPTER = regex(r"(?i)(?:(?:chapters?|ch|sections?|page|p)\.? ?)?\d{1,3}(?:[-–., ]+\d{1,3})*")


class PlacedQuestion(NamedTuple):
    question: PaperQuestion
    step: RoadmapStep | None  # the unit that teaches it


def placed_questions(study: Study) -> list[PlacedQuestion]:
    """Those that can be asked unbidden, in their papers' order. One that two papers share is there once."""
    papers, dropped = study.library.papers(), study.progress.practice.dropped
    usable = [one for one in papers.by_id.values() if one.stands_alone and one.id not in dropped]
    stems = {one.taught.stem for one in usable if one.taught}
    steps: dict[tuple[str, str], list[RoadmapStep]] = {}
    for step in study.course.steps if stems else ():
        if step.chapter and step.chapter.source.stem in stems:
            steps.setdefault((step.chapter.source.stem, step.chapter.title), []).append(step)
    return [PlacedQuestion(one, _step_among(steps, one)) for one in usable]


def _step_among(steps: dict[tuple[str, str], list[RoadmapStep]], one: PaperQuestion) -> RoadmapStep | None:
    if not (taught := one.taught):
        return None
    named = steps.get((taught.stem, taught.chapter), ())
    return next((step for step in named if step.chapter and taught.page in step.chapter.pages), None)


def in_scope(study: Study, steps: Collection[RoadmapStep], *, is_everything: bool) -> list[PaperQuestion]:
    """Those that the units teach, in the book's order. One that matches nothing is in no list of chapters."""
    placed = placed_questions(study)
    order = {step.chapter: at for at, step in enumerate(steps) if step.chapter} if placed else {}
    found = [
        (order[step.chapter] if step and step.chapter else len(order), one.taught.page if one.taught else 0, at, one)
        for at, (one, step) in enumerate(placed)
        if (step.chapter in order if step else is_everything)
    ]
    return [one for *_, one in sorted(found)]


def reached(study: Study) -> Iterator[PlacedQuestion]:
    """The unseen ones whose section the learner has been through, and then those that no section teaches."""
    tries, today = study.progress.practice.tries, study.today
    unseen = [
        placed
        for placed in placed_questions(study)
        if not (tried := tries.get(placed.question.id)) or not (tried.times or tried.skipped == today)
    ]
    scope = next_point.exam_scope(study) if unseen else []
    for one, step in unseen:
        if step and (not scope or step in scope) and _has_been_through(study, step, one):
            yield PlacedQuestion(one, step)
    yield from (placed for placed in unseen if not placed.step or (placed.step.drafted and not placed.step.points))


def _has_been_through(study: Study, step: RoadmapStep, one: PaperQuestion) -> bool:
    """By the points of its section or, if that has none, by those that come before its page."""
    assert one.taught
    if not step.points or next_point.is_omitted(study, step):
        return False
    own = [point for point in step.points if point.section and point.section == one.taught.section]
    pages = [(point, parse_location(point.location)[2]) for point in step.points if point.location]
    points = own or [point for point, page in pages if page <= one.taught.page] or step.points[:1]
    statuses = [study.mastery[point.id] for point in points]
    return all(status.standing.state != "new" or status.suspended for status in statuses)


def prepared(study: Study, one: PaperQuestion) -> Question:
    """As it is sealed: with its figures, and with the passages that teach it if there are any."""
    places = one.exercise.places
    with study.library.read():
        pages = {page.number: page for page in study.library.pages(one.stem, range(min(places)[0], max(places)[0] + 1))}
        blocks = [
            (number, block) for number, at in places if number in pages for block in pages[number].blocks[at : at + 1]
        ]
        figures = tuple(
            f"{location(one.stem, one.paged, number)}#{figure_checksum(block)}"
            for number, block in blocks
            if block.kind == "figure"
        )
        own = pages.get(one.exercise.page)
        question = one.question(own.label if own else "", figures)
        taught = one.taught
        chapters = (
            c for c in study.course.chapters if taught and (c.source.stem, c.title) == (taught.stem, taught.chapter)
        )
        chapter = next((c for c in chapters if taught and taught.page in c.pages), None)
        return _with_reading(study, question, one, chapter) if chapter else question


def _with_reading(study: Study, question: Question, one: PaperQuestion, chapter: Chapter) -> Question:
    assert one.taught
    text = study.course.text_of(chapter)
    sections = [section for section in sections_of(text, with_exercises=False) if section.title == one.taught.section]
    matcher = Matcher(text.passages)
    wanted = subject_of(" ".join([question.prompt, *(question.keys or question.options)]))
    reading = matcher.reading_for(wanted, [passage for section in sections for passage in section.teaching])[0]
    quotes = [matcher.sentence_for(wanted, passage) for passage in reading]
    if not quotes or not (found := find_passage(study.course, quotes[0][1], chapter.source.location(quotes[0][0]))):
        return question
    more = tuple(opening_of(quote) for _, quote in quotes[1:])
    return question.model_copy(update={"citation": found.citation, "evidence": found.evidence, "more_quotes": more})


def as_it_is_now(study: Study, question: Question) -> Question:
    """A paper's question may have been given an answer, or another number, since it was last asked."""
    current = study.library.papers().by_id.get(question.id) if question.paper else None
    return prepared(study, current) if current else question


def is_as_it_was(study: Study, question: Question) -> bool:
    """False for a paper's question that has since gone, or been given another answer."""
    if not question.paper:
        return True
    current = study.library.papers().by_id.get(question.id)
    return current is not None and current.keys == question.keys


def is_withdrawn(study: Study, question: Question) -> bool:
    """Whether it has gone from its paper, or was sealed with an answer that no longer holds."""
    return not is_as_it_was(study, question) and bool(question.keys or question.id not in study.library.papers().by_id)


def has_taken(study: Study, exercise: Question) -> bool:
    """Whether a paper has taken this exercise from the book. It is then asked as the paper's."""
    printed = study.library.papers().by_id
    return bool(printed) and id_by_wording(Exercise("", exercise.prompt, [], choices=list(exercise.options))) in printed


def unseen_first(study: Study, questions: Sequence[PaperQuestion]) -> list[PaperQuestion]:
    tries = study.progress.practice.tries
    return sorted(questions, key=lambda one: (tries[one.id].times if one.id in tries else 0, not one.exercise.key))


def is_unseen(study: Study, one: PaperQuestion) -> bool:
    return not any(tries.times for tries in study.progress.practice.tries_by_id([one.id]))


def names_a_paper(study: Study, text: str) -> bool:
    """Where a chapter could be meant as well, a bare number or a chapter's title is the chapter."""
    covers = study.library.papers().covers
    if not text or not covers or not (name := paper_named(text, covers)).stems:
        return False
    place = exercise_named(text).place
    if not place or _CHAPTER.fullmatch(place):
        return not study.course.chapters
    return (
        bool(PAPER.search(place))
        or place.partition(":")[0] in name.stems
        or not find_chapter(place, study.course.chapters)
    )


def questions_named(study: Study, text: str) -> tuple[list[PaperQuestion], bool]:
    """A paper's questions, or one of them, and whether it is the one. Raises YatError to say what to type instead."""
    papers = study.library.papers()
    name = paper_named(text, papers.covers)
    if not papers.covers:
        raise YatError("This subject has no past paper or problem sheet. `yat add` adds one.")
    if len(name.stems) != 1:
        stems = name.stems or list(papers.covers)
        listed = ", ".join(stems[:_NAMED_PAPERS]) + ", …" * (len(stems) > _NAMED_PAPERS)
        raise YatError(f"{'Several papers fit' if name.stems else 'No paper matches'} {text!r}. Name one of: {listed}.")
    stem, every = name.stems[0], [one for one in papers.questions if one.stem == name.stems[0]]
    found = [one for one in every if not name.set_name or set_name(one.exercise.heading) == name.set_name]
    if name.number:
        lettered = (one for one in found if set_name(one.exercise.heading).upper() + one.exercise.number == name.number)
        found = [one for one in found if one.exercise.number == name.number] or list(lettered)
    if not found:
        raise YatError(f"{stem} has no such question. They run from {every[0].name} to {every[-1].name}.")
    if name.number and len(found) > 1:
        ways = " or ".join(f"`/paper {stem} question {one.name}`" for one in found)
        raise YatError(f"More than one question of {stem} is numbered {name.number}. Type {ways}.")
    return found, bool(name.number)


def paper_rows(study: Study) -> list[list[str]]:
    """For each paper: its name, its questions, those that have an answer, and those that the learner has seen."""
    questions = study.library.papers().questions
    counts = [
        Counter(one.stem for one in questions if counts_it(one))
        for counts_it in (lambda _: True, lambda one: one.exercise.key, lambda one: not is_unseen(study, one))
    ]
    return [[stem, *(str(count[stem]) for count in counts)] for stem in counts[0]]
