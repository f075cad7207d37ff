"""Gives a paper's questions the answers of one key, by their numbers. Where those may have slipped, it gives none."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio_alignment

from yat.extract.document import BLOCK_GAP, Answer, Exercise
from yat.extract.papers.numbering import SET_TITLE
from yat.extract.papers.wording import asks
from yat.extract.textbook.choices import is_bare_letter, letter_of, lettered
from yat.extract.textbook.joining import Pair
from yat.text.tokens import content_terms

_LEAST_FOUND = 0.6  # of the answers must have a question of their number
_SAME_WORDING = 90  # in a hundred, since two files may set a formula differently
_SAME_WORDS = 0.8  # of a question that is repeated in short
_LEAST_WORDING = 12  # letters; with fewer, an answer may well start as its question does
_LONGEST_COMPARED = 4000
_NEIGHBOURS = 10  # questions to either side that an answer is held against


def paired(questions: Sequence[Exercise], answers: Sequence[Answer]) -> list[Pair]:
    """Each answer is given without the question that it may repeat."""
    answers = gathered(questions, answers)
    pairs = by_number(questions, answers)
    if not pairs or len(pairs) < _LEAST_FOUND * len(answers):
        return []
    rests = [without_question(question, answer) for question, answer in pairs]
    if 2 * sum(rest is not None for rest in rests) > len(pairs):  # the others were worded anew, or have moved
        return [(one, replace(answer, text=rest)) for (one, answer), rest in zip(pairs, rests, strict=True) if rest]
    pairs = [
        (one, replace(answer, text=rest or answer.text))
        for (one, answer), rest in zip(pairs, rests, strict=True)
        if rest or (rest is None and not asks(answer.repeats))
    ]
    agreement = Agreement(questions, pairs)
    # With answers left over at the end, a question has gone, and the later ones may have moved up.
    is_overlong = not any(answer.number == answers[-1].number for _, answer in pairs) and rests[-1] != ""
    if not all(_fits(*pair) for pair in pairs) or agreement.is_against or (is_overlong and not agreement.is_for):
        return []
    doubtful = agreement.doubtful | ({id(one) for one in questions[agreement.last_win + 1 :]} if is_overlong else set())
    doubtful |= _run_together(questions, by_number(questions, answers))
    return [pair for pair in pairs if id(pair[0]) not in doubtful]


def _run_together(questions: Sequence[Exercise], pairs: Sequence[Pair]) -> set[int]:
    """The ids of the questions whose answers are spoilt because the next answer's number was not seen."""
    texts, spoilt = {id(one): answer.text for one, answer in pairs}, set[int]()
    for at, (one, following) in enumerate(pairwise(questions) if len(pairs) < len(questions) else ()):
        first, _, rest = texts.get(id(one), "").partition(BLOCK_GAP)
        label, next_answer = re.escape(following.number), texts.get(id(following), "")
        has_label = re.search(rf"(?m)^\(?{label}[.)]? (?![-+=×*/])", rest) or re.search(rf"\S\s+{label}[.)] \S", first)
        has_parts = re.match(r"\(?a[.)] ", rest) and lettered(following.question)[1] and not lettered(next_answer)[1]
        if has_parts and next_answer:  # it was not counted either, so the later ones have moved up
            return spoilt | set(map(id, questions[at:]))
        if has_parts or (has_label and not next_answer):
            spoilt.add(id(one))
    return spoilt


def gathered(questions: Sequence[Exercise], answers: Sequence[Answer]) -> list[Answer]:
    """The answers 2.1 and 2.2 are one, where the paper has them as the parts of question 2."""
    numbers, whole = {one.number for one in questions}, list[Answer]()

    def question_of(answer: Answer) -> tuple[str, str]:
        parent = answer.number.partition(".")[0]
        return answer.heading, parent if answer.number not in numbers and parent in numbers else answer.number

    for (_, number), group in groupby(answers, key=question_of):
        if (parts := list(group))[0].number == number:
            whole += parts
        else:
            text = BLOCK_GAP.join(f"{part.number} {part.text}" for part in parts)
            places, is_read = [place for part in parts for place in part.places], all(part.reliable for part in parts)
            whole.append(replace(parts[0], number=number, text=text, places=places, reliable=is_read, repeats=""))
    return whole


def by_number(questions: Sequence[Exercise], answers: Sequence[Answer]) -> list[Pair]:
    numbered = defaultdict[str, list[Exercise]](list)
    for question in questions:
        numbered[question.number].append(question)
        numbered[set_name(question.heading).upper() + question.number] += [question] * bool(set_name(question.heading))
    sets, keyed = (
        {heading: at for at, heading in enumerate(dict.fromkeys(one.heading for one in some))}
        for some in (questions, answers)
    )
    # Sets that are not named alike go by their order, if each has the same numbers in both.
    is_parallel = [(sets[one.heading], one.number) for one in questions] == [
        (keyed[one.heading], one.number) for one in answers
    ]
    if is_parallel and all(_may_be_one(*headings) for headings in zip(sets, keyed, strict=True)):
        return list(zip(questions, answers, strict=True))
    pairs = []
    for answer in answers:
        found = [one for one in numbered.get(answer.number, ()) if _may_be_one(one.heading, answer.heading)]
        found = [
            one
            for one in found
            if len(found) == 1
            or one.heading.casefold() == answer.heading.casefold() != ""
            or set_name(one.heading) == set_name(answer.heading) != ""
        ]
        pairs += [(one, answer) for one in found if len(found) == 1]
    claims = Counter(id(question) for question, _ in pairs)
    return [pair for pair in pairs if claims[id(pair[0])] == 1]


def set_name(heading: str) -> str:
    """The B of "Section B"."""
    return found[1].lower() if (found := SET_TITLE.match(heading)) else ""


def _may_be_one(heading: str, other: str) -> bool:
    one, two = set_name(heading), set_name(other)
    return one == two or not (one and two) or one.isdigit() != two.isdigit()


def _fits(question: Exercise, answer: Answer) -> bool:
    """A letter answers a choice, or a question that names things by letters."""
    if not is_bare_letter(answer.text):
        return True
    options, letter = question.choices or lettered(question.question)[1], answer.text.strip("(). ")
    if options:
        return (letter_of(answer.text) or 0) < len(options)
    return bool(
        re.search(rf"\b{letter}\b|\b(?:letter|symbol|[Ww]hich|[Ff]ig)", question.question[1:]) or not question.reliable
    )


def text_asked(question: Exercise) -> str:
    """The same whether or not its lettered items have been taken for options."""
    stem, items = (question.question, question.choices) if question.choices else lettered(question.question)
    return " ".join([question.instructions, stem, *items])


def wording_of(question: Exercise) -> str:
    """Its letters and digits, by which it is known in another file or format."""
    text = text_asked(question)
    # Two sums may differ by a sign alone.
    return _letters(text)[0] + "".join(re.findall(r"[+=<>×÷*/]|(?<![^\W\d]{2})[-−]|\\[a-z]+", text)).replace("−", "-")


def _letters(text: str) -> tuple[str, list[int]]:
    """With the place of each in the text. The marks of parts and options, and LaTeX's commands, are left out."""
    masked = re.sub(
        r"(?<!\S)\(?[a-hA-H][.)](?!\S)|(?<!\S)[A-E](?!\S)|\\[a-z]+", lambda found: " " * len(found[0]), text
    )
    places = [at for at, sign in enumerate(masked) if sign.isalnum()]
    return "".join(masked[at].lower()[0] for at in places), places


def without_question(question: Exercise, given: Answer) -> str | None:
    """What follows the question, in an answer that repeats it first. None if it does not."""
    if given.repeats:
        whole = " ".join([question.instructions, question.question, *(question.choices or ())])
        own, repeated = (set(content_terms(text)) for text in (whole, given.repeats))
        numbers, others = (Counter(re.findall(r"\d", text)) for text in (whole, given.repeats))
        is_same = len(own & repeated) >= _SAME_WORDS * max(2, min(len(own), len(repeated))) or own == repeated
        return given.text if is_same and (numbers <= others or others <= numbers) else None
    answer = given.text
    said, places = _letters(answer)
    stem = question.question if question.choices else lettered(question.question)[0]
    for text in (" ".join([question.question, *(question.choices or ())]), stem):
        asked, own_places = _letters(text)
        if not _LEAST_WORDING <= len(asked) <= _LONGEST_COMPARED:
            continue
        end = len(asked) if said.startswith(asked) else 0
        if not end and len(said) > len(asked) and said[:6] == asked[:6]:
            found = partial_ratio_alignment(asked, said[: len(asked) * 11 // 10], score_cutoff=_SAME_WORDING)
            # A question with other numbers in it is another question.
            is_same = bool(found) and re.sub(r"\D", "", asked) in re.sub(r"\D", "", said)
            tail = said.find(asked[-8:], len(asked) * 8 // 10, len(asked) * 12 // 10)
            end = tail + 8 if is_same and tail >= 0 else 0
        if end:
            # Its last word may be followed by letters that were not compared, as in "both B and C".
            words = len(text[own_places[-1] :].split())
            ending = answer[places[end - 1] :].split(maxsplit=words)
            is_alike = ending[1:words] == text[own_places[-1] :].split()[1:]
            return "".join(answer[places[end - 1] :].split(maxsplit=(cut := words if is_alike else 1))[cut:])
    return None


@lru_cache(maxsize=20_000)
def _terms(text: str) -> frozenset[str]:
    return frozenset(term for term in content_terms(text) if len(term) > 2)


def _are_adjacent(two: frozenset[str], text: str) -> bool:
    return any(set(some) == two for some in pairwise(content_terms(text)))


class _Slip(NamedTuple):
    """An answer that shares more words with another question than with its own."""

    place: int
    distance: int  # to that other
    is_clear: bool


class Agreement:
    """Whether the answers' words are those of their own questions, more than of the paper's others."""

    def __init__(self, questions: Sequence[Exercise], pairs: Sequence[Pair]) -> None:
        terms = [_terms(" ".join([one.question, *(one.choices or ())])) for one in questions]
        spread = Counter(term for some in terms for term in some)
        places = {id(one): at for at, one in enumerate(questions)}
        wins, slips, self._wordy = list[int](), list[_Slip](), 0
        for question, answer in pairs:
            said, place = _terms(answer.text), places[id(question)]
            near = range(max(0, place - _NEIGHBOURS), min(len(terms), place + _NEIGHBOURS + 1))
            shared = {at: sum(math.log(1 + len(terms) / spread[t]) for t in sorted(said & terms[at])) for at in near}
            shared = {
                at: weight / math.sqrt(1 + len(terms[at])) for at, weight in shared.items()
            }  # a long one has more
            own = shared.pop(place)
            other = max(shared, key=shared.__getitem__, default=place)
            self._wordy += len(said) > 5
            if own > shared.get(other, 0):
                wins.append(place)
            elif shared.get(other, 0) > 2 * own and ((common := len(said & terms[other])) > 1 or not own):
                # Any answer may use a term of two words that is also in a question nearby.
                is_one_term = common == 2 < 0.6 * len(terms[other]) and _are_adjacent(said & terms[other], answer.text)
                is_much = 3 * common >= min(len(said), len(terms[other]))
                is_clear = common > 1 and is_much and not is_one_term and (not own or abs(other - place) == 1)
                slips.append(_Slip(place, other - place, is_clear))
        self._wins, self._losses, self.last_win = len(wins), len(slips), max(wins, default=-1)
        self._clear_losses = sum(slip.is_clear for slip in slips)
        # Where a question was put in or taken out, the answers are out of step until one is seen to fit again.
        edges, distances = [-1, *sorted(wins), len(questions)], Counter(slip.distance for slip in slips)
        gaps = {bisect_left(edges, one.place) for one in slips if one.is_clear or distances[one.distance] > 1}
        self.doubtful = {id(one) for gap in gaps for one in questions[edges[gap - 1] + 1 : edges[gap]]}
        if (
            gaps and len(slips) == 1 and len(pairs) == len(questions)
        ):  # none is missing, so two have at most changed places
            ends = slips[0].place, slips[0].place + slips[0].distance
            self.doubtful = set(map(id, questions[min(ends) : max(ends) + 1]))

    @property
    def is_for(self) -> bool:
        return self._wins >= 2 and self._wins > 2 * self._losses and self._wins >= self._wordy / 2

    @property
    def is_against(self) -> bool:
        is_foreign = self._wordy >= 4 and self._wins < self._wordy / 5
        return is_foreign or (self._clear_losses >= 2 and self._losses > self._wins)
