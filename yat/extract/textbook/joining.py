"""Joins the answers in a key to their exercises. Where there is any doubt it joins none, since a wrong key misleads."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from yat.extract.document import Answer, Exercise
from yat.extract.textbook.choices import is_bare_letter, letter_of, lettered
from yat.text.tokens import content_terms, words

Pair = tuple[Exercise, Answer]

_GENERAL = {"exercis", "problem", "question", "section", "chapter", "select", "odd", "even", "number", "end"}
_ROMAN_OR_PART = re.compile(r"(?:[IVXL]+|(?i:part) \w)[.:]?")
_MOST_MISFITS = 0.2  # of a chapter's answers; with more, its numbers are not those of the key
_FEWEST_LETTERS = 4
_LEAST_FOUND = 0.8  # of another file's answers must have an exercise of their number


def joined(exercises: Sequence[Exercise], answers: Sequence[Answer]) -> list[Pair]:
    """Each answer that has one exercise, which no other answer has."""
    if pairs := _paired(exercises, answers):
        return pairs
    # The key may have another name for the exercises. Then their words or their options must show that it is theirs.
    unnamed = {id(copy): (copy, answer) for answer in answers for copy in [replace(answer, heading="")]}
    pairs = _paired(exercises, [copy for copy, _ in unnamed.values()]) if any(one.heading for one in answers) else []
    letters = sum(is_bare_letter(answer.text) and bool(lettered(one.question)[1]) for one, answer in pairs)
    is_shown = letters >= _FEWEST_LETTERS or _support(exercises, pairs) > 0
    return [(exercise, unnamed[id(copy)][1]) for exercise, copy in pairs if is_shown]


def _paired(exercises: Sequence[Exercise], answers: Sequence[Answer]) -> list[Pair]:
    by_name = defaultdict[tuple[str, str], list[Exercise]](list)
    for exercise in exercises:
        for name in set(_names(exercise)) if exercise.number else ():
            by_name[name].append(exercise)
    pairs = [(found[0], answer) for answer in answers if len(found := _meant(answer, by_name)) == 1]
    claims = Counter(id(exercise) for exercise, _ in pairs)
    pairs = [pair for pair in pairs if claims[id(pair[0])] == 1 and not pair[0].answer]
    misfits = Counter(exercise.chapter for exercise, answer in pairs if not _fits(exercise, answer))
    totals = Counter(exercise.chapter for exercise, _ in pairs)
    doubtful = {chapter for chapter, count in misfits.items() if count > max(1, _MOST_MISFITS * totals[chapter])}
    return [pair for pair in pairs if pair[0].chapter not in doubtful and _fits(*pair)]


def joined_across(
    books: Mapping[str, Sequence[Exercise]], answers: Sequence[Answer], *, may_be_a_papers: bool = False
) -> list[Pair]:
    """For a key in a file of its own: its pairs with the one book that it is for, if there is one.

    If it may be a paper's, numbers that fit are not enough, and its words must be those of the book's exercises.
    """
    fitting = {}
    for name, exercises in books.items():
        pairs = joined(exercises, answers)
        chapters = {exercise.chapter for exercise in exercises}
        # The learner may have only some chapters of the book.
        wanted = [answer for answer in answers if answer.chapter in chapters or not answer.chapter]
        if pairs and len(pairs) >= _LEAST_FOUND * len(wanted) and (support := _support(exercises, pairs)) >= 0:
            fitting[name] = support, pairs
    best = [name for name, (support, _) in fitting.items() if support > 0] or ([] if may_be_a_papers else list(fitting))
    return fitting[best[0]][1] if len(best) == 1 else []


def _names(exercise: Exercise) -> Iterator[tuple[str, str]]:
    """The ways in which a key may name it: a place, and a number there."""
    number = exercise.number.replace("-", ".")
    yield from (("", number), (exercise.chapter, number), (exercise.section, number))
    if "." in number:
        yield number.rpartition(".")[::2]


def _meant(answer: Answer, by_name: Mapping[tuple[str, str], list[Exercise]]) -> list[Exercise]:
    number = answer.number.replace("-", ".")
    names = [(answer.section, number)] * bool(answer.section) + [(answer.chapter, number)]
    if "." in number:
        names = [number.rpartition(".")[::2], *names]
    found = next(filter(None, map(by_name.get, names)), [])
    if answer.section and "." not in number:
        found = [one for one in found if one.section in (answer.section, "")]
        found = [one for one in found if one.number.rpartition(".")[0] in (answer.section, "")]
    if not answer.heading:
        return found
    wanted = set(content_terms(answer.heading))
    same = [one for one in found if is_short_for(answer.heading, one.heading)]
    same = same or [one for one in found if words(answer.heading) == words(one.chapter)]
    if not same and _ROMAN_OR_PART.fullmatch(answer.heading):
        return []
    same = same or [
        one for one in found if wanted in (set(content_terms(one.heading)), set(content_terms(one.chapter)))
    ]
    if not same and answer.heading[-1].isdigit():  # "Exercises 3" are those of chapter 3, or of no known place
        return [one for one in found if one.chapter == answer.heading.split()[-1]]
    return same or [one for one in found if _may_be_same_set(wanted, set(content_terms(one.heading)))]


def is_short_for(name: str, title: str) -> bool:
    """As "Part A" is for "Part A: True or False", and "II." for "Exercise II."."""
    short, whole = words(name), words(title)
    return bool(_ROMAN_OR_PART.fullmatch(name)) and short in (whole[: len(short)], whole[-len(short) :])


def _may_be_same_set(in_key: set[str], in_book: set[str]) -> bool:
    """ "Exercises" may be any set, but "Try It" is not "Review Questions"."""
    return in_key <= _GENERAL or bool((in_key & in_book) - _GENERAL) or not in_book


def _fits(exercise: Exercise, answer: Answer) -> bool:
    options = exercise.choices or lettered(exercise.question)[1]
    if is_bare_letter(answer.text):
        # Without options, the letter may be that of a curve or a point in the question.
        is_named = re.search(rf"\b{answer.text.strip('(). ')}\b", exercise.question[1:]) or len(exercise.places) > 1
        return (letter_of(answer.text) or 0) < len(options) if options else bool(is_named)
    return True


def _support(exercises: Sequence[Exercise], pairs: Sequence[Pair]) -> int:
    """1 if the answers share more words with their exercises than with the next ones, -1 if not, 0 if they have few."""
    terms = [set(content_terms(exercise.question)) for exercise in exercises]
    places = {id(exercise): place for place, exercise in enumerate(exercises)}
    wins = losses = wordy = 0
    for exercise, answer in pairs:
        said, place = {term for term in content_terms(answer.text) if len(term) > 3}, places[id(exercise)]
        own = len(said & terms[place])
        others = [len(said & terms[at]) for at in (place - 1, place + 1) if 0 <= at < len(terms)]
        wins += sum(own > other for other in others)
        losses += sum(own < other for other in others)
        wordy += len(said) > 4
    if wins + losses < 6 and wordy < 6:
        return 0
    return 1 if wins > 2 * losses and wins >= wordy / 2 else -1
