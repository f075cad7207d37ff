"""Picks questions for a grill so that none gives away the answer to another."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from yat.records.kinds import Question
from yat.rules.forms.catalogue import form_of
from yat.text.tokens import content_terms, search_terms

_MOST = 0.7  # of an idea's content words, in one text


def fits(question: Question, earlier: Iterable[Question], *, with_feedback: bool) -> bool:
    """Whether it can follow the `earlier` questions: it shows none of their keys, and they do not show its own."""
    return not any(
        _gives_away(_shown_texts(question), other)
        or _gives_away(_shown_texts(other) + _feedback(other) * with_feedback, question)
        for other in earlier
    )


def without_giveaways(questions: Sequence[Question], count: int, *, with_feedback: bool) -> list[int]:
    """The places of up to `count` questions that fit together, the first by preference."""
    places = range(len(questions))

    def take(order: Iterable[int]) -> list[int]:
        taken: list[int] = []
        for place in order:
            earlier = (questions[other] for other in taken)
            if len(taken) < count and fits(questions[place], earlier, with_feedback=with_feedback):
                taken.append(place)
        return taken

    def clashes(place: int) -> int:
        return sum(not fits(other, [questions[place]], with_feedback=with_feedback) for other in questions)

    taken = take(places)
    # A term that most of the others mention, such as "cell", would shut them all out.
    return taken if len(taken) == count else max(taken, take(sorted(places, key=clashes)), key=len)


def _shown_texts(question: Question) -> tuple[str, ...]:
    return question.prompt, *question.options, *(idea.about for idea in question.ideas)


def _feedback(question: Question) -> tuple[str, ...]:
    return question.evidence, question.why, question.example, *question.hints, *question.secrets


def _gives_away(texts: Sequence[str], question: Question) -> bool:
    form = form_of(question)
    return any(_holds_key(text, key) for text in texts for key in form.telling_keys()) or any(
        _holds_idea(text, target) for text in texts for target in form.targets()
    )


def _holds_key(text: str, key: str) -> bool:
    if key.isdecimal() and len(key) == 1:  # any text may count to nine, and tells nothing by it
        return False
    return _stems(key) in _stems(text) if _stems(key).strip() else key in text.split()


def _holds_idea(text: str, idea: str) -> bool:
    wanted = _content(idea)
    return bool(wanted) and len(wanted & _content(text)) >= _MOST * len(wanted)


@lru_cache(maxsize=4096)
def _stems(text: str) -> str:
    return f" {' '.join(search_terms(text))} "


@lru_cache(maxsize=4096)
def _content(text: str) -> frozenset[str]:
    return frozenset(content_terms(text))
