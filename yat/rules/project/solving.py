"""Folds a problem that `/solve` works through: the model's plan, and how far the learner has come."""

import re
from collections.abc import Iterable, Sequence

from yat.records import kinds
from yat.records.kinds import Frozen
from yat.records.record import Record
from yat.rules.forms.keys import reveals
from yat.rules.grading.numbers import numbers_in, plain
from yat.rules.guard.context import GuardContext
from yat.text.tokens import content_terms, words

MAX_REPLANS = 2
MAX_STEPS = 8
_LATELY = 3  # messages
_KINDS_OF_WORK = "answer check diagram equation expression formula list result sketch table unknown value"

KINDS = (kinds.SolvePlanned, kinds.SolveMoved)


class Solving(Frozen):
    record: str
    problem: str
    steps: tuple[kinds.SolveStep, ...]
    place: int = 0
    has_tried: bool = False  # this step
    replans: int = 0


def after(solving: Solving | None, record: Record) -> Solving | None:
    is_on_it = solving and solving.record in record.cites
    match record.data:
        case kinds.SolvePlanned(steps=steps) if solving and is_on_it:
            if solving.replans < MAX_REPLANS:
                kept = solving.steps[: solving.place]
                update = {"steps": (*kept, *steps), "replans": solving.replans + 1, "has_tried": False}
                return solving.model_copy(update=update)
        case kinds.SolvePlanned(problem=problem, steps=steps) if steps:
            return Solving(record=record.id, problem=problem, steps=steps)
        case kinds.SolveMoved(how="tried") if solving and is_on_it:
            return solving.model_copy(update={"has_tried": True})
        case kinds.SolveMoved(how=how) if solving and is_on_it:
            is_over = how == "stopped" or solving.place + 1 == len(solving.steps)
            return None if is_over else solving.model_copy(update={"place": solving.place + 1, "has_tried": False})
    return solving


def secrets_of(steps: Iterable[kinds.SolveStep], problem: str) -> list[str]:
    """The steps' results that the tutor may not reveal."""
    return [step.result for step in steps if step.result and _is_secret(step, problem)]


def _is_secret(step: kinds.SolveStep, problem: str) -> bool:
    """A result in words may only name the work, as "an equation" does, or be a choice that its task offers."""
    terms = set(content_terms(step.result))
    if numbers_in(plain(step.result)) or not terms:
        return True
    choices = (sentence for sentence in re.split("[.?!;]", step.task) if "or" in words(sentence))
    return not any(terms <= set(content_terms(text)) for text in (f"{problem} {_KINDS_OF_WORK}", *choices))


def results_ahead(solving: Solving | None, messages: Sequence[str]) -> list[str]:
    """The results that are still sealed. One that the learner has just reached is not: the tutor confirms it."""
    if not solving:
        return []
    said = [text for text in messages[-_LATELY:] if solving.problem not in text]
    results = secrets_of(solving.steps[solving.place :], solving.problem)
    return [result for result in results if not any(reveals(text, result, GuardContext()) for text in said)]
