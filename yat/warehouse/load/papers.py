"""Reads back the questions of an env's past papers and problem sheets."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from yat.rules.papers.questions import PaperQuestion
from yat.warehouse.load.exercises import stored_exercises

PAPERS = """SELECT stem, paged, found, placed, sha256 FROM internal.exercises JOIN sources USING (env, stem)
            WHERE env = ? AND is_paper ORDER BY stem"""


class Papers(NamedTuple):
    questions: list[PaperQuestion]
    by_id: dict[str, PaperQuestion]  # of a question that several papers have, one with an answer
    covers: dict[str, str]  # by stem: the words that a learner may know it by


def stored_papers(rows: Sequence[tuple[Any, ...]]) -> Papers:
    """From the rows of `PAPERS`."""
    papers = Papers([], {}, {})
    for paper, row in zip(stored_exercises(row[:4] for row in rows), rows, strict=True):
        papers.covers[paper.stem] = f"{paper.path} {paper.cover}"
        restarts = max(Counter(one.number for one in paper.exercises).values()) > 1
        for at, (exercise, taught) in enumerate(zip(paper.exercises, paper.taught, strict=True)):
            one = PaperQuestion(paper.stem, row[4], paper.paged, exercise, taught, restarts, at in paper.with_figures)
            papers.questions.append(one)
            if one.id not in papers.by_id or (exercise.key and not papers.by_id[one.id].exercise.key):
                papers.by_id[one.id] = one
    return papers
