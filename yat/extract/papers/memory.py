"""Remembers which question each answer of a paper was given to, so that it is never given to another."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from yat.extract.document import Answer, Exercise
from yat.extract.papers.pairing import by_number, gathered, set_name, text_asked, without_question, wording_of
from yat.extract.textbook.joining import Pair


class Joined(NamedTuple):
    """An answer that was given to a question. All are checksums, so that a paper can be forgotten without its key."""

    number: str
    answer: str
    question: str
    place: str  # its paper's file and its number there, by which it is known even if a better reader words it otherwise
    name: str  # of the file of answers


class Recalled(NamedTuple):
    """What a key's past says about one paper."""

    kept: list[Pair]  # the answers whose questions are in it, under whatever numbers
    taken: set[str]  # the `number_of` each answer that was given to some question, and has not changed since
    has_moved: bool  # so its numbers are no longer those of the key


def checksum(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:10]


def number_of(answer: Answer) -> str:
    return checksum(f"{set_name(answer.heading) or answer.heading} {answer.number}")


def _said(answer: Answer) -> str:
    return checksum("".join(f"{answer.repeats}{answer.text}".casefold().split()))


def _asked(question: Exercise) -> str:
    """Stricter than its wording, since 1.5 is not 15, and point B is not point C."""
    return checksum(" ".join([wording_of(question), *re.findall(r"\d+(?:\.\d+)?|\b[A-E]\b", text_asked(question))]))


def _place(paper: str, question: Exercise) -> str:
    return checksum(f"{paper} {question.heading} {question.number}")


def recall(past: Sequence[Joined], questions: Sequence[Exercise], answers: Sequence[Answer], paper: str) -> Recalled:
    """`paper` is the checksum of the file that has the questions."""
    if not past:
        return Recalled([], set(), has_moved=False)
    answers, wordings = gathered(questions, answers), {id(one): _asked(one) for one in questions}
    before, matches = {(one.number, one.answer): one for one in past}, {(one.answer, one.question) for one in past}
    unchanged = {id(one): joined for one in answers if (joined := before.get((number_of(one), _said(one))))}
    in_place = [
        (question, answer)
        for question, answer in by_number(questions, answers)
        if (_said(answer), wordings[id(question)]) in matches
        or (id(answer) in unchanged and paper and unchanged[id(answer)].place == _place(paper, question))
    ]
    used, times = {id(one) for pair in in_place for one in pair}, Counter(wordings.values())
    free = {wordings[id(one)]: one for one in questions if id(one) not in used and times[wordings[id(one)]] == 1}
    # With most of its answers changed, it is another key, and the rest are the same by chance.
    held = [one for one in answers if id(one) in unchanged] * (2 * len(unchanged) >= len(answers))
    moved = [
        (free.pop(wording), one)
        for one in held
        if id(one) not in used and (wording := unchanged[id(one)].question) in free
    ]
    kept = [
        (one, replace(answer, text=without_question(one, answer) or answer.text)) for one, answer in in_place + moved
    ]
    return Recalled(kept, set(map(number_of, held)), bool(moved))


def remembered(
    past: Sequence[Joined], pairs: Iterable[Pair], answers: Sequence[Answer], paper: str, name: str
) -> list[Joined]:
    """The past with these pairs in it. `answers` are as printed, with any question that they repeat."""
    printed, joined = {number_of(one): one for one in answers}, {one.number: one for one in past}
    for question, answer in pairs:
        number = number_of(answer)
        joined[number] = Joined(
            number, _said(printed[number]), _asked(question), _place(paper, question), checksum(name)
        )
    return list(joined.values())


def outdated_in(
    past: Sequence[Joined], questions: Sequence[Exercise], paper: str
) -> tuple[list[Exercise], list[Joined]]:
    """Of a paper that has its own answers: the questions that stand over another's answer, and its past from now on."""
    now = [
        (one, Joined(number_of(one.answer), _said(one.answer), _asked(one), _place(paper, one), ""))
        for one in questions
        if one.answer
    ]

    def ties(one: Joined) -> set[tuple[str, str]]:
        return {(one.answer, one.question), (one.answer, one.place)}

    before, still = ({tie for one in some for tie in ties(one)} for some in (past, [joined for _, joined in now]))
    left = [one for one in past if still.isdisjoint(ties(one))]  # the answers that have lost their questions
    places, said = {(one.number, one.answer) for one in left}, {one.answer for one in left}
    known, new = {one.question for one in past}, [pair for pair in now if before.isdisjoint(ties(pair[1]))]
    in_place = {id(one) for one, joined in new if (joined.number, joined.answer) in places}
    # With every question new and most of the answers too, it is another paper, and the rest are the same by chance.
    if len(new) == len(now) and 2 * len(in_place) < len(now):
        return [], [joined for _, joined in now]
    stale = {
        id(one): joined.answer
        for one, joined in new
        if id(one) in in_place or (joined.question not in known and joined.answer in said)
    }
    waiting = set(stale.values())
    remains = [one for one in left if one.answer in waiting or not now]
    return [one for one, _ in now if id(one) in stale], [
        joined for one, joined in now if id(one) not in stale
    ] + remains
