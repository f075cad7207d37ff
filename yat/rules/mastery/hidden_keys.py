"""Finds the points that a list or report may not name, since a term's title is the key to a question that waits."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from yat.home.env.point_map import Point
from yat.records.kinds import Question
from yat.rules.guard.key_masking import has_key, masked
from yat.rules.mastery.mastery_map import MasteryMap
from yat.rules.messages.topics import names_key
from yat.rules.progress import Progress
from yat.text.card_ids import note_of
from yat.text.tokens import words

_LONG_WORD = 7  # letters
HIDDEN = "(a term to recall)"


def awaited(progress: Progress) -> list[Question]:
    """The questions that are sealed, and wait for an answer or for the end of their grill."""
    asked, grill = progress.practice.open_question(), progress.practice.grill
    return [*([asked.question] if asked and asked.stage == "answering" else []), *(grill.questions if grill else ())]


def is_named_by_its_key(point: Point) -> bool:
    keys = [
        key
        for question in point.questions
        if not (question.options or question.label)
        for key in question.answers
        if key.strip()
    ]
    names = (point.title, point.id.replace("-", " "))
    return point.kind == "fact" and not point.is_card and any(has_key(name, keys) for name in names)


def hidden_terms(mastery: MasteryMap, until: date) -> set[str]:
    """The ids of the terms that are being asked, have yet to be passed, or come back by that day."""
    waiting = [status for question in awaited(mastery.progress) if (status := mastery.find(question.point))]
    waiting += [
        status
        for status in mastery.covered()
        if not status.suspended and (status.mistake or (status.standing.next_review or until) <= until)
    ]
    terms = {status.point.id for status in waiting if is_named_by_its_key(status.point)}
    cards = {status.point.id for status in waiting if status.point.is_card}
    return terms | _siblings_of(mastery, cards | {card for card, due, _ in mastery.carried_over if due <= until})


def _siblings_of(mastery: MasteryMap, cards: set[str]) -> set[str]:
    """A card's title is its front, which is the back of its reverse, or has the words of another gap in its text."""
    waiting = Counter(map(note_of, cards))
    return {name for name in mastery.map.by_id if waiting[note_of(name)] > (name in cards)} if cards else set()


def gives_away(title: str, sealed: Sequence[Question], terms: Iterable[str]) -> bool:
    """Whether a title holds so much as a word of a sealed key, or the whole of a term that is soon to be asked."""
    keys = [*terms, *(key for question in sealed if not question.label for key in question.keys)]
    return any(names_key(title, question) for question in sealed) or suggests_key(title, keys)


def suggests_key(title: str, keys: Sequence[str]) -> bool:
    """It holds a key, or a long word that differs from one only in its ending: "Mitochondria" for mitochondrion."""
    roots = tuple(key.casefold()[:-2] for key in keys if key.isalpha() and len(key) >= _LONG_WORD)
    return has_key(title, keys) or any(word.startswith(roots) for word in words(title))


def without_sealed_keys(report: Any, envs: Iterable[Progress]) -> Any:
    """The report with a gap for each key that a lesson, perhaps in another window, is waiting for."""
    return masked(report, [key for progress in envs for question in awaited(progress) for key in question.keys])
