"""Decides which paper each file of answers is for. A file that might be for either of two is for neither."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from yat.extract.document import Answer, Arrival, Exercise
from yat.extract.papers.memory import Joined, checksum, number_of, recall, remembered
from yat.extract.papers.pairing import Agreement, by_number, gathered, paired, without_question, wording_of
from yat.extract.papers.reader import words_of_name
from yat.extract.papers.wording import ANSWERS, PAPER
from yat.extract.textbook.joining import Pair
from yat.text.patterns import regex
from yat.text.tokens import content_terms

_MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|march|april|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?"
)
_SAYS_WHICH = {
    "year": regex(r"\b((?:19|20)\d\d)\b"),
    "month": regex(rf"\b(?=(\w\w\w))(?:{_MONTH})\b"),
    "season": regex(r"\b(spring|summer|autumn|fall|winter)\b"),
    "tier": regex(r"\b(foundation|higher)\b"),
    "sitting": regex(r"\b(mid(?=terms?\b| term)|final|resit|mock|specimen)"),
    "version": regex(
        r"\b(?:version|form|variant|paper|test|exam|quiz|sheet|set) ([a-d])\b(?! [a-z]{2}(?<!an|so|ke|ms|ma))"
    ),
    "week": regex(r"\b(?:week|unit|chapter|lecture) 0?(\d{1,2})\b"),
    "number": regex(
        r"\b(?:paper|p|\w*sheet|set|pset|ps|homework|hw|assignment|tutorial|quiz|test|exam|midterm|mock|\w*blatt"
        r"|problems|exercises|questions|answers|solutions)(?: no)? 0?(\d{1,2})\b"
    ),
}
_OF_ANY_FILE = regex(r"\b(?:ms|qp|ans|answer|soln?s?|key|markscheme|question|past|worked|model|to|for|the|and|copy)\b")
_ONLY_OF_PAPERS = regex(r"(?i)\b(?:exam|paper|\w*sheet|mark(?:ing)? ?scheme|ms|quiz|test|homework|assignment)\b")
_WHEN_DUE = regex(r"(?i)\b(?:due|hand in|submit|posted|updated)\b.*")
_NO_REASONS = (0,) * 5


@dataclass(eq=False)
class PaperFile:
    """A paper, or a file of answers."""

    path: str  # as the learner had it, without its ending
    cover: str
    questions: Sequence[Exercise] = ()
    answers: Sequence[Answer] = ()
    checksum: str = ""
    arrival: Arrival | None = None
    past: Sequence[Joined] = ()  # of a file of answers

    @cached_property
    def name(self) -> tuple[str, ...]:
        """The words of its name, but for those that say whether it asks or answers."""
        words = _OF_ANY_FILE.sub(" ", ANSWERS.sub(" ", words_of_name(self.path))).split()
        return tuple(word.lstrip("0") for word in words if word not in ("questions", "problems", "paper"))

    @cached_property
    def folder(self) -> str:
        return str(PurePosixPath(self.path).parent)

    @cached_property
    def facts(self) -> dict[str, set[str]]:
        """What tells it from others of its kind, such as its year. Its cover is believed before its name."""
        cover = re.sub(r"[\W_]+", " ", _WHEN_DUE.sub("", self.cover)).lower()
        texts = (cover, words_of_name(self.path), words_of_name(self.folder))
        found = {kind: next(filter(None, map(pattern.findall, texts)), []) for kind, pattern in _SAYS_WHICH.items()}
        return {kind: set(values) for kind, values in found.items() if values}

    @property
    def names_a_paper(self) -> bool:
        return bool(self.facts or _ONLY_OF_PAPERS.search(f"{words_of_name(self.path)} {self.cover}"))

    @cached_property
    def subject(self) -> set[str]:
        """The other words of its name and its title."""
        text = f"{' '.join(self.name)} {self.cover.partition(chr(10))[0].lower()}"
        for pattern in (*_SAYS_WHICH.values(), ANSWERS, PAPER, _OF_ANY_FILE):
            text = pattern.sub(" ", text)
        return {term for term in content_terms(text) if term.isalpha() and len(term) > 2} - {"problem", "term"}


class _Case(NamedTuple):
    """The reasons to think that a key is a paper's."""

    paper: PaperFile
    pairs: list[Pair]
    strength: tuple[int, ...]  # of those that the two files show
    kept: int  # how many of the pairs, from the first, were made before

    @property
    def rank(self) -> tuple[int, ...]:
        """Among the papers for one key, where its past counts for more than anything but its words and its name."""
        repeats, agrees, is_named_alike, *rest = self.strength
        return repeats, agrees, is_named_alike, self.kept, *rest


def answers_for(papers: Sequence[PaperFile], keys: Sequence[PaperFile]) -> Iterator[tuple[PaperFile, list[Pair]]]:
    """Each key that is for one paper, with the pairs that no better key has, and no equal one contradicts.

    Each key's `past` gains its pairs, and gives the same ones from then on, when no file is new.
    """
    is_any_new = any(one.arrival for one in (*papers, *keys))
    given = _given(papers, keys, may_guess=is_any_new)
    for key, by_paper in given.items():
        for paper, pairs in by_paper.items():
            answers = gathered(paper.questions, key.answers)
            key.past = remembered(key.past, pairs, answers, paper.checksum, " ".join(key.name))
    for key, by_paper in (_given(papers, keys, may_guess=False) if is_any_new else given).items():
        yield key, [pair for pairs in by_paper.values() for pair in pairs]


def _given(
    papers: Sequence[PaperFile], keys: Sequence[PaperFile], *, may_guess: bool
) -> dict[PaperFile, dict[PaperFile, list[Pair]]]:
    cases = {key: _best_cases(papers, key) for key in keys}
    if may_guess:
        answered = {case.paper for some in cases.values() for case in some}
        for key in [key for key in keys if not cases[key]]:
            cases[key] = _by_elimination(papers, key, answered)
    claims = defaultdict[int, list[tuple[_Case, PaperFile, Pair]]](list)
    for key, some in cases.items():
        for case in some:
            for pair in case.pairs:
                claims[id(pair[0])].append((case, key, pair))
    given = defaultdict[PaperFile, dict[PaperFile, list[Pair]]](dict)
    for rivals in claims.values():
        strongest = [claim for claim in rivals if claim[0].strength == max(other[0].strength for other in rivals)]
        if len({pair[1].text.casefold() for _, _, pair in strongest}) == 1:
            case, key, pair = strongest[0]
            given[key].setdefault(case.paper, []).append(pair)
    return given


def _best_cases(papers: Sequence[PaperFile], key: PaperFile) -> list[_Case]:
    found = [case for paper in papers if (case := _case_for(paper, key))]
    best = [case for case in found if case.rank == max(other.rank for other in found)]
    # The same paper may have been added in two formats, or in two versions that differ only in other questions.
    is_one_paper = len({tuple(map(wording_of, case.paper.questions)) for case in best}) == 1
    if not (is_one_paper or all(case.kept == len(case.pairs) for case in best)):
        return []
    versions = (case for case in found if best[0].kept and case not in best and 2 * case.kept >= best[0].kept)
    return [*(case._replace(pairs=case.pairs[: case.kept], strength=_NO_REASONS) for case in versions), *best]


def _by_elimination(papers: Sequence[PaperFile], key: PaperFile, answered: set[PaperFile]) -> list[_Case]:
    """For a key that names no paper: the only one, or the only one that came with it. Never one that is left over."""
    fitting = [paper for paper in papers if paper not in answered and _is_complete(paper, key)]
    if len(fitting) != 1:
        return []
    [paper] = fitting
    is_only = len(papers) == 1 and (key.arrival or paper.arrival == "added")
    came_together = key.arrival and [one for one in papers if one.arrival] == fitting and paper.folder == key.folder
    return [case] if (is_only or came_together) and (case := _case_for(paper, key, is_only=True)) else []


def _is_complete(paper: PaperFile, key: PaperFile) -> bool:
    numbered = by_number(paper.questions, answers := gathered(paper.questions, key.answers))
    return len(numbered) == len(answers) and numbered[-1][0] is paper.questions[-1]


def _case_for(paper: PaperFile, key: PaperFile, *, is_only: bool = False) -> _Case | None:
    """None if the reasons are too weak."""
    both = paper.facts.keys() & key.facts.keys()
    if any(paper.facts[kind].isdisjoint(key.facts[kind]) for kind in both):
        return None
    is_named_alike = paper.name == key.name and (bool(key.name) or paper.folder == key.folder)
    numbers = [{word for word in one.name if word.isdigit()} for one in (paper, key)]
    # As in 0610_s19_qp_12 and 0610_s19_ms_22.
    if all(numbers) and not (numbers[0] <= numbers[1] or numbers[1] <= numbers[0]) and not both:
        return None
    kept, taken, has_moved = recall(key.past, paper.questions, key.answers, paper.checksum)
    if is_named_alike and not kept and all(one.name != checksum(" ".join(key.name)) for one in key.past):
        taken = set()  # it was renamed to say whose it is
    by_numbers = paired(paper.questions, key.answers)
    used, taken = {id(question) for question, _ in kept}, taken | {number_of(answer) for _, answer in kept}
    fresh = [pair for pair in by_numbers if id(pair[0]) not in used and number_of(pair[1]) not in taken]
    if not (pairs := kept + fresh * (not has_moved)):
        return None
    numbered = by_number(paper.questions, gathered(paper.questions, key.answers))
    repeats = 2 * sum(without_question(one, answer) is not None for one, answer in numbered) > len(numbered)
    agrees = Agreement(paper.questions, by_numbers or kept).is_for
    is_other_subject = key.subject and paper.subject and key.subject.isdisjoint(paper.subject)
    is_other_number = all(numbers) and len(paper.name) == len(key.name) and numbers[0] != numbers[1]
    says_no_more = both == key.facts.keys() and not is_other_subject and not is_other_number
    is_titled_alike = says_no_more and bool(both or (key.subject and key.subject <= paper.subject))
    is_all_there_is = is_only and says_no_more and not key.subject and set(key.name) <= set(paper.name) and not taken
    is_as_before = kept and 2 * len(kept) >= min(len(paper.questions), len(key.past))
    if not (repeats or agrees or is_named_alike or is_titled_alike or is_all_there_is or is_as_before):
        # Another paper may share a question or two, but the other answers are not for it.
        return _Case(paper, kept, _NO_REASONS, len(kept)) if kept else None
    is_beside = is_named_alike and paper.folder == key.folder
    strength = (repeats, agrees, is_named_alike and bool(key.name), len(both) * is_titled_alike, is_beside)
    return _Case(paper, pairs, strength, len(kept))
