"""What `/notebook` and `yat notebook` do."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path

from yat.errors import YatError
from yat.rules.mastery.mastery_map import Status
from yat.study.mastery import reports
from yat.study.mastery.point_names import split_off_point
from yat.study.mastery.reports import Report
from yat.study.memory import notebook_book
from yat.study.memory.notebook import Notebook
from yat.study.study import Study
from yat.tutor.turn.events import EventStream
from yat.tutor.views import reports as views


class Action(StrEnum):
    LIST = "list"
    SHOW = "show"
    WHY = "why"
    KEEP = "keep"
    DROP = "drop"
    REVISE = "revise"
    SPELL = "spell"
    REVIEW = "review"
    COMPILE = "compile"


_TAKES = {Action.REVISE: "POINT TEXT", Action.SPELL: "POINT WRONG RIGHT"}


def act(
    study: Study, action: Action, words: Sequence[str], out: Path | None = None
) -> tuple[Report, Callable[[EventStream, Report], None]]:
    """Returns the report, and the view that draws it."""
    notebook, usage = Notebook(study), _TAKES.get(action, "POINT")
    if action == Action.LIST:
        return reports.notebook(notebook), views.notebook
    if action == Action.COMPILE:
        return notebook_book.compile_book(notebook, out), views.compiled
    if len(words) < len(usage.split()):
        raise YatError(f"Write it as: notebook {action} {usage}")
    if action in (Action.KEEP, Action.DROP):
        is_all = list(words) == ["all"]
        statuses = [status for status, _ in notebook.pending()] if is_all else [study.point(" ".join(words))]
        for status in statuses:
            notebook.settle(status, keep=action == Action.KEEP)
        return reports.notebook(notebook), views.notebook
    status, rest = _point_and_rest(study, words) if action in _TAKES else (study.point(" ".join(words)), "")
    if len(rest.split()) < len(usage.split()) - 1:
        raise YatError(f"Write it as: notebook {action} {usage}")
    if action == Action.REVISE:
        notebook.revise(status, rest)
    elif action == Action.SPELL:
        is_quoted = len(words) == 3 and rest == " ".join(words[1:]) and " " not in words[2]
        notebook.respell(status, *(words[1:] if is_quoted else rest.split(maxsplit=1)))
    questions = {"questions": notebook_book.review(notebook, status)} if action == Action.REVIEW else {}
    return reports.page(notebook, status) | questions, views.page


def _point_and_rest(study: Study, words: Sequence[str]) -> tuple[Status, str]:
    """A shell's quotes have already said where the name ends."""
    if " " in words[0] or (len(words) == 2 and " " in words[1]):
        return study.point(words[0]), " ".join(words[1:])
    return split_off_point(study, " ".join(words))
