"""Gives a document's blocks their purposes, and finds its exercises and their answers."""

from yat.extract.document import Document
from yat.extract.papers.reader import read_as_paper
from yat.extract.papers.wording import sets_a_task
from yat.extract.roles import is_credits
from yat.extract.textbook.answer_keys import find_answers
from yat.extract.textbook.bare_numbers import mark_bare_numbers
from yat.extract.textbook.book import Book
from yat.extract.textbook.captions import attach_captions
from yat.extract.textbook.choices import take_all_choices
from yat.extract.textbook.examples import mark_examples
from yat.extract.textbook.exercises import find_exercises
from yat.extract.textbook.joining import joined
from yat.extract.textbook.key_sections import mark_keys
from yat.extract.textbook.run_in import part_run_ins
from yat.extract.textbook.study_aids import join_glossaries, mark_study_aids
from yat.text.patterns import regex

_DOUBTS = regex(r"(?i)(?:my |open |unanswered )?questions(?: (?:to ask|for) .*)?:?")


def find_structure(document: Document) -> None:
    attach_captions([page for page in document.pages if page.role == "body"])
    if read_as_paper(document):
        return
    join_glossaries(document)
    mark_keys(book := Book(document))
    if mark_bare_numbers(book) | part_run_ins(book):
        mark_keys(book := Book(document))
    document.exercises, answers = find_exercises(book), find_answers(book)
    for exercise, answer in joined(document.exercises, answers):
        exercise.answer = answer
    used = {id(exercise.answer) for exercise in document.exercises}
    # A book that has exercises of its own answers no other's.
    is_key_alone = len(document.exercises) <= len(answers) / 10
    document.loose_answers = [answer for answer in answers if id(answer) not in used and is_key_alone]
    document.unjoined_answers = sum(id(answer) not in used for answer in answers)
    take_all_choices(document.exercises)
    if _are_own_doubts(document):
        document.exercises = []
    mark_examples(book)
    mark_study_aids(book)
    credits = {place for place, section in enumerate(document.sections) if is_credits(section.title)}
    for page in document.pages:
        for block in page.blocks:
            if page.role in ("contents", "index", "licence") or (block.section in credits and not block.purpose):
                block.purpose = "furniture"


def _are_own_doubts(document: Document) -> bool:
    """A note's one list of "Questions", with no answers and nothing to work out, is what its writer wants to ask."""
    return (
        document.is_note
        and sum(bool(_DOUBTS.fullmatch(section.title)) for section in document.sections) <= 1
        and all(_DOUBTS.fullmatch(one.heading) and not (one.answer or one.choices) for one in document.exercises)
        and not any(sets_a_task(one.question.replace("?", ".")) for one in document.exercises)
    )
