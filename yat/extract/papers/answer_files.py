"""Decides which paper each file of answers is for. A file that might be for either of two is for neither."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from yat.extract.document import Answer, Exercise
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


@dataclass(eq=False)
class PaperFile:
    """A paper, or a file of answers."""

    path: str  # as the learner had it, without its ending
    cover: str
    questions: Sequence[Exercise] = ()
    answers: Sequence[Answer] = ()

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


def answers_for(papers: Sequence[PaperFile], keys: Sequence[PaperFile]) -> Iterator[tuple[PaperFile, list[Pair]]]:
    """Each key that is for one paper, with the pairs that no better key has, and no equal one contradicts."""
    claims = defaultdict[int, list[tuple[tuple[int, ...], PaperFile, Pair]]](list)
    for key in keys:
        found = [(*case, paper) for paper in papers if (case := _case_for(paper, key, is_only=len(papers) == 1))]
        best = [one for one in found if one[0] == max(other[0] for other in found)]
        # The same paper may have been added in two formats.
        if len({tuple(map(wording_of, paper.questions)) for _, _, paper in best}) == 1:
            for strength, pairs, _ in best:
                for pair in pairs:
                    claims[id(pair[0])].append((strength, key, pair))
    given = defaultdict[PaperFile, list[Pair]](list)
    for some in claims.values():
        strongest = [claim for claim in some if claim[0] == max(other[0] for other in some)]
        if len({pair[1].text.casefold() for _, _, pair in strongest}) == 1:
            given[strongest[0][1]].append(strongest[0][2])
    yield from given.items()


def _case_for(paper: PaperFile, key: PaperFile, *, is_only: bool) -> tuple[tuple[int, ...], list[Pair]] | None:
    """How strong the reasons are to think that the key is the paper's, and its pairs. None if they are too weak."""
    both = paper.facts.keys() & key.facts.keys()
    if any(paper.facts[kind].isdisjoint(key.facts[kind]) for kind in both):
        return None
    is_named_alike = paper.name == key.name and (bool(key.name) or paper.folder == key.folder)
    numbers = [{word for word in one.name if word.isdigit()} for one in (paper, key)]
    # As in 0610_s19_qp_12 and 0610_s19_ms_22.
    if all(numbers) and not (numbers[0] <= numbers[1] or numbers[1] <= numbers[0]) and not both:
        return None
    if not (pairs := paired(paper.questions, key.answers)):
        return None
    numbered = by_number(paper.questions, answers := gathered(paper.questions, key.answers))
    repeats = 2 * sum(without_question(one, answer) is not None for one, answer in numbered) > len(numbered)
    agrees = Agreement(paper.questions, pairs).is_for
    is_other_subject = key.subject and paper.subject and key.subject.isdisjoint(paper.subject)
    is_other_number = all(numbers) and len(paper.name) == len(key.name) and numbers[0] != numbers[1]
    says_no_more = both == key.facts.keys() and not is_other_subject and not is_other_number
    is_titled_alike = says_no_more and bool(both or (key.subject and key.subject <= paper.subject))
    is_complete = len(numbered) == len(answers) and numbered[-1][0] is paper.questions[-1]
    is_all_there_is = is_only and says_no_more and not key.subject and set(key.name) <= set(paper.name) and is_complete
    if not (repeats or agrees or is_named_alike or is_titled_alike or is_all_there_is):
        return None
    is_beside = is_named_alike and paper.folder == key.folder
    return (repeats, agrees, is_named_alike and bool(key.name), len(both) * is_titled_alike, is_beside), pairs
