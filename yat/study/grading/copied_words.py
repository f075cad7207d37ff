"""Tells whether a learner's text was copied from the question, its hints, the sources or the tutor's replies."""

from collections.abc import Iterator

from yat.records.kinds import Question
from yat.rules.forms.catalogue import form_of
from yat.rules.grading.own_words import is_copied, may_be_recalled
from yat.study.drafting.question_citations import passage_of
from yat.study.study import Study
from yat.warehouse.library import MAX_QUERY_CHARS

_LIKELY_PAGES = 3


def is_from_elsewhere(study: Study, question: Question, text: str, *, from_memory: bool = False) -> bool:
    """An explanation `from_memory` may have a short phrase of theirs, since a definition has few wordings."""
    originals = list(_others_words(study, question, text))
    return is_copied(text, originals) and not (from_memory and may_be_recalled(text, originals))


def _others_words(study: Study, question: Question, text: str) -> Iterator[str]:
    yield from (question.evidence, question.why, question.example, *question.hints)
    yield from study.progress.lessons.model_replies
    yield from form_of(question).targets()
    with study.library.read():
        if passage := passage_of(study.course, question):
            yield from (block.text for block in passage.paragraphs())
        for hit in study.library.lookup(text[:MAX_QUERY_CHARS], _LIKELY_PAGES):
            yield study.library.locate(hit.location)[1].text
