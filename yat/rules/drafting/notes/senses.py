"""Notes may give one term two meanings, or one meaning two terms. Neither point may mark the other's answer wrong."""

from collections.abc import Sequence

from yat.home.env.point_map import Point, PointMap
from yat.rules.drafting.definitions import term_id
from yat.rules.drafting.term_questions import TermQuestion
from yat.rules.mastery.question_bank import meaning_prompt
from yat.text.dictionary import is_noun
from yat.text.tokens import content_terms, words

_SAME_SENSE = 0.3  # of the words of the shorter meaning
_MOST_SENSES = 3  # a word that more notes explain is a label of the writer's own
_DEFINED = 3  # the strength of a term that is stressed and defined


def known_terms(questions: Sequence[TermQuestion], facts: Sequence[Point]) -> set[str]:
    """The ids of the terms whose questions would only repeat one of the facts."""
    names, quotes = {term_id(one.keys[0]) for one in questions}, {one.evidence for one in questions}
    near = [point for point in facts if point.quote in quotes or term_id(point.title) in names]
    return {term_id(one.keys[0]) for one in questions if near and _is_asked_already(one, near)}


def _is_asked_already(question: TermQuestion, facts: Sequence[Point]) -> bool:
    """Whether one of the facts has its term in much the same sense, or is a copy of it under another of its names."""
    names, own = list(map(term_id, question.keys)), set(content_terms(" ".join(question.keys)))
    copies = (one for point in facts if point.quote == question.evidence for one in point.questions[:1])
    if any(term_id(key) in names for one in copies for key in one.answers):
        return True
    meanings = [set(content_terms(point.anchor)) - own for point in facts if term_id(point.title) == names[0]]
    if meanings and (question.strength < _DEFINED or len(meanings) >= _MOST_SENSES):
        return True
    said = set(content_terms(question.meaning or question.evidence)) - own
    return any(len(said & other) >= _SAME_SENSE * min(len(said), len(other)) for other in meanings)


def told_apart(point: Point, whole: PointMap) -> Point:
    """The point as it is asked. It takes any term that has its clue, and says which meaning of its own is wanted."""
    others = whole.facts_like(point)
    clue = [question.ask for question in point.questions[:1] if not question.options]
    if twins := [one for other in others for one in other.questions[:1] if [one.ask] == clue]:
        first, *rest = point.questions
        answers = tuple(dict.fromkeys(key for one in (first, *twins) for key in one.answers))
        point = point.model_copy(update={"questions": (first.model_copy(update={"answers": answers}), *rest)})
    meanings = [other.anchor for other in others if term_id(other.title) == term_id(point.title)]
    if not meanings or point.ask not in ("", meaning_prompt(point.title)):
        return point
    shared = set(content_terms(" ".join([point.title, *meanings])))
    own = [word for word in words(point.anchor) if not shared.issuperset(content_terms(word))]
    cue = next((word for word in own if is_noun(word)), own[0] if own else point.unit)
    return point.model_copy(update={"ask": f"{meaning_prompt(point.title)} Give the sense that goes with “{cue}”."})
