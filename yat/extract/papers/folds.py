"""Finds what is folded away inside a question, such as a web page's "Show answer". It is no part of the question."""

from collections.abc import Sequence
from itertools import groupby

from yat.extract.papers.lines import Line
from yat.extract.papers.wording import sets_a_task
from yat.extract.textbook.titles import is_folded_answer


def folded_in(lines: Sequence[Line]) -> dict[int, bool]:
    """By place, the lines of an item that are folded away, each with whether it is of the answer."""
    own, folded = lines[0].block.look.fold, dict[int, bool]()
    for fold, group in groupby(range(len(lines)), key=lambda at: lines[at].block.look.fold):
        places = list(group)
        titles = [at for at in places if lines[at].block.look.is_fold_title]
        if not fold or (fold == own and not (0 in titles and sets_a_task(lines[0].text.strip()))):
            continue  # the whole question may stand in a fold, under its number
        is_answer = fold == own or all(is_folded_answer(lines[at].block) for at in titles)
        folded |= {at: is_answer and at not in titles for at in places if at}
    return folded
