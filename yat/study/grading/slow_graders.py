"""Loads what takes a second or more while the learner reads the question, so that no verdict waits for it."""

import threading
from collections.abc import Callable
from importlib import import_module

from yat.errors import YatError
from yat.extract.extras import is_installed
from yat.model import entailment
from yat.rules.grading.printed_keys import results_of
from yat.rules.grading.quantities import units
from yat.study.lesson import Lesson

_MANY_SOURCES = 500  # whose terms take a noticeable time to gather
_started: set[str] = set()


def load_ahead(lesson: Lesson) -> None:
    """For a front that waits for the learner. It returns at once."""
    asked = lesson.sealed_question
    results = [result for key in (asked.question.keys if asked else ()) for result in results_of(key)]
    if any(result.quantities for result in results):
        _start("pint", units.load, lesson)
    if any(result.formula for result in results):
        _start("sympy", lambda: import_module("sympy"), lesson)
    if asked and len(lesson.progress.course.sources) > _MANY_SOURCES:
        lesson.course.book_namings.read_ahead()
    if asked and not lesson.client and is_installed("explanations"):
        _start("explanations", entailment.load, lesson)


def _start(name: str, load: Callable[[], object], lesson: Lesson) -> None:
    def run() -> None:
        try:
            load()
        except YatError as error:
            lesson.notices.append(str(error))

    if name not in _started:
        _started.add(name)
        threading.Thread(target=run, name=f"load {name}", daemon=True).start()
