"""Carries out an action on the notebook, for both `/notebook` and `yat notebook`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from yat.errors import YatError
from yat.rules.mastery.mastery_map import PointStatus
from yat.study.mastery import reports
from yat.study.mastery.point_names import split_off_point
from yat.study.mastery.reports import Report
from yat.study.memory import notebook_book
from yat.study.memory.notebook import Notebook
from yat.study.study import Study
from yat.tutor.turn.events import EventStream
from yat.tutor.views.reports import show_compiled, show_note, show_notebook

Action = Literal["list", "show", "why", "keep", "drop", "revise", "spell", "review", "compile"]


_TAKES = {"revise": "POINT TEXT", "spell": "POINT WRONG RIGHT"}


def act(
    study: Study, action: Action, words: Sequence[str], out: Path | None = None
) -> tuple[Report, Callable[[EventStream, Report], None]]:
    """Returns the report, and the view that draws it."""
    notebook, usage = Notebook(study), _TAKES.get(action, "POINT")
    if action == "list":
        return reports.notebook(notebook), show_notebook
    if action == "compile":
        return notebook_book.compile_book(notebook, out), show_compiled
    if len(words) < len(usage.split()):
        raise YatError(f"Write it as: notebook {action} {usage}")
    if action in ("keep", "drop"):
        is_all = list(words) == ["all"]
        statuses = [status for status, _ in notebook.pending()] if is_all else [study.point(" ".join(words))]
        for status in statuses:
            notebook.settle(status, keep=action == "keep")
        return reports.notebook(notebook), show_notebook
    status, rest = _point_and_rest(study, words) if action in _TAKES else (study.point(" ".join(words)), "")
    if len(rest.split()) < len(usage.split()) - 1:
        raise YatError(f"Write it as: notebook {action} {usage}")
    if action == "revise":
        notebook.revise(status, rest)
    elif action == "spell":
        is_quoted = len(words) == 3 and rest == " ".join(words[1:]) and " " not in words[2]
        notebook.respell(status, *(words[1:] if is_quoted else rest.split(maxsplit=1)))
    questions = {"questions": notebook_book.review(notebook, status)} if action == "review" else {}
    return reports.page(notebook, status) | questions, show_note


def _point_and_rest(study: Study, words: Sequence[str]) -> tuple[PointStatus, str]:
    """The point that the words open with, and the rest. A shell's quotes may have marked the name's end."""
    if " " in words[0] or (len(words) == 2 and " " in words[1]):
        return study.point(words[0]), " ".join(words[1:])
    return split_off_point(study, " ".join(words))
