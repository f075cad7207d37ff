"""Finds the points whose questions a text on screen has answered. It takes both a term and its clue to do that."""

from collections.abc import Iterable, Sequence

from yat.home.env.point_map import Point
from yat.records.kinds import Question
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery import question_bank
from yat.text.tokens import content_terms, search_terms

_MOST = 0.7  # of a clue's content words, in one paragraph


def answered_by(paragraphs: Sequence[str], points: Iterable[Point]) -> list[Point]:
    shown = [set(search_terms(paragraph)) for paragraph in paragraphs]
    whole = {paragraph.strip() for paragraph in paragraphs}
    lines = {paragraph.partition("\n")[0] for paragraph in whole}

    def is_answered(point: Point) -> bool:
        if point.is_card:  # its page has its sides as two paragraphs
            return any(one.ask in whole and one.answers[0].partition("\n")[0] in lines for one in point.questions)
        return any(_is_answered(question, shown) for question in _questions(point))

    return list(filter(is_answered, points))


def _questions(point: Point) -> list[Question]:
    keyed = question_bank.keyed(point)
    return keyed if keyed and point.kind != "concept" else [*keyed, question_bank.explanation(point)]


def _is_answered(question: Question, shown: list[set[str]]) -> bool:
    form = form_of(question)
    if keys := [set(search_terms(key)) for key in question.keys]:
        shown = [terms for terms in shown if any(key <= terms for key in keys)]
    clues = form.targets() if form.in_own_words else [form.clue()]
    wanted = (set(content_terms(clue)) for clue in (*clues, question.evidence) if shown)
    return any(len(clue & terms) >= _MOST * len(clue) for clue in wanted if clue for terms in shown)
