"""Picks a mock exam's questions from the book's unseen exercises, and scores it by section."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from yat.records.kinds import Question
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery import question_bank
from yat.rules.mastery.giveaways import fits
from yat.rules.mastery.grills import GrillQuestion
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.mastery.practice import Asked
from yat.rules.papers.questions import PaperQuestion
from yat.rules.progress import Progress

LENGTH = 12


class SectionScore(NamedTuple):
    section: str
    correct: int
    asked: int


def mock_questions(scope: Sequence[PointStatus], progress: Progress, count: int) -> list[GrillQuestion]:
    """The sections take turns. Where the book sets no exercises, the points' own questions stand in."""
    unseen = [(s, q) for s in scope for q in question_bank.unused_exercises(s.point, progress) if is_set(q)]
    if not any(is_set(question) for status in scope for question in question_bank.keyed(status.point)):
        unseen = [(status, q) for status in scope for q in question_bank.questions_of(status.point, progress)[:1]]
    answered = [pick for pick in unseen if pick[1].keys]
    by_section = defaultdict[str, list[GrillQuestion]](list)
    for pick in sorted(answered if len(answered) >= count else unseen, key=lambda pick: _effort(pick[1])):
        by_section[pick[0].point.topic].append(pick)
    order = list(dict.fromkeys(status.point.topic for status in scope))
    sections = [section for section in order if section in by_section]
    picks: list[GrillQuestion] = []
    for turn in zip_longest(*(by_section[section] for section in _evenly_first(sections, count))):
        for pick in filter(None, turn):
            if len(picks) < count and fits(pick[1], (other for _, other in picks), with_feedback=False):
                picks.append(pick)
    return sorted(picks, key=lambda pick: order.index(pick[0].point.topic))


def spread_over_topics(questions: Sequence[PaperQuestion], count: int) -> list[PaperQuestion]:
    """All of them, in the order to take them: the topics take turns, and those with an answer come first."""
    taken: list[PaperQuestion] = []
    for has_key in (True, False):
        by_topic = defaultdict[str, list[PaperQuestion]](list)
        for one in questions:
            by_topic[one.topic] += [one] * (bool(one.exercise.key) == has_key)
        topics = [topic for topic in by_topic if by_topic[topic]]
        turns = zip_longest(*(by_topic[topic] for topic in _evenly_first(topics, count)))
        taken += [one for turn in turns for one in turn if one]
    return taken


def _evenly_first(sections: Sequence[str], count: int) -> list[str]:
    """With more sections than questions, those that are asked lie evenly over the scope."""
    first = [sections[n * len(sections) // count] for n in range(count)] if len(sections) > count else []
    return list(dict.fromkeys([*first, *sections]))


def is_set(question: Question) -> bool:
    """Whether it is an exercise, and not an objective or an example."""
    return bool(question.paper) or question.label.startswith("Exercise")


def _effort(question: Question) -> tuple[bool, bool]:
    return not question.keys, form_of(question).in_own_words


def scores(asked: Sequence[Asked]) -> list[SectionScore]:
    by_section = defaultdict[str, list[bool]](list)
    for one in asked:
        by_section[one.unit].append(one.graded is not None and not one.missed)
    return [SectionScore(section, sum(marks), len(marks)) for section, marks in by_section.items()]
