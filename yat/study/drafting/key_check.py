"""Checks what a model drafted: a second call that has not seen the key must come to the same answer."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from pydantic import Field, model_validator

from yat.extract.quotes import MAX_PHRASE_CHARS, find_phrase
from yat.home.edited_files import Words
from yat.home.env.point_map import ShortQuestion, WrittenQuestion
from yat.model.request import Json
from yat.records import kinds
from yat.rules.drafting.by_model.either_or import alternatives_in
from yat.rules.drafting.by_model.workings import comes_to, quantities_of, worked_out
from yat.rules.forms.choice import Choice
from yat.rules.forms.keys import form_of_key, grade
from yat.rules.forms.number import Amount
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import violations
from yat.study.model_calls.paid_once import all_of, in_parts, paid_once, room_for_task
from yat.study.model_calls.structured import structured
from yat.study.study import Study
from yat.text.tokens import content_terms

_QUOTE_TERMS = 2  # content words, below which a quote is found on any page
_MOST_TOKENS = 30_000  # of a task


class ModelsQuestion(ShortQuestion):
    # It has no `label`, so a model cannot pass its question off as one of the book's.
    answers: tuple[Annotated[Words, Field(min_length=1)], ...] = Field(min_length=1)
    working: Words = ""  # one arithmetic expression that comes to a numeric key

    @model_validator(mode="before")
    @classmethod
    def _either_or_is_a_choice(cls, typed: Any) -> Any:
        """A guess would pass it half the time, and a choice is never a gate."""
        if not isinstance(typed, dict) or not isinstance(typed.get("answers"), list | tuple) or not typed["answers"]:
            return typed
        answers = [str(answer).strip()[:MAX_PHRASE_CHARS] for answer in typed["answers"]]
        options = typed.get("options") or alternatives_in(str(typed.get("ask", "")), answers)
        if not isinstance(options, list | tuple):
            return typed
        named = [one for key in answers for one in options if str(one).casefold() == key.casefold().rstrip(".")]
        return typed | {"options": options, "answers": list(dict.fromkeys(map(str, named)))} if named else typed

    def as_written(self) -> WrittenQuestion:
        """Without any hint that gives the key away, since the engine shows a drafted hint as its own."""
        hints = tuple(hint for hint in self.hints if keeps_keys(hint, [self]))
        return WrittenQuestion(**self.model_dump(exclude={"working"}) | {"hints": hints})


class Solution(kinds.Frozen):
    n: int
    working: Words = ""
    answer: Words = ""


class Solutions(kinds.Frozen):
    solutions: list[Solution]


class Finding(kinds.Frozen):
    n: int
    holds: bool


class Findings(kinds.Frozen):
    findings: list[Finding]


def faults_of(study: Study, questions: Sequence[tuple[ModelsQuestion, str]]) -> list[str]:
    """For each question, with the passage that it rests on (if any): "" if it can be kept, or else why not.

    Those that rules can fault are not sent. Raises `ModelError`, or `Deferred` while the request waits in a batch.
    """
    faults = [_own_fault(question, passage) for question, passage in questions]
    sound = [pair for pair, fault in zip(questions, faults, strict=True) if not fault]
    asked = [({"ask": q.ask} | ({"options": list(q.options)} if q.options else {}), passage) for q, passage in sound]
    parts = all_of(partial(_solved, study, part) for part in _parts(study, asked))
    solutions = (solution for part in parts for solution in part)
    return [fault or _disagreement(q, next(solutions)) for (q, _), fault in zip(questions, faults, strict=True)]


def hold(study: Study, statements: Sequence[tuple[str, str]]) -> list[bool]:
    """For each statement, such as a concept's sealed idea, whether its passage bears it out.

    With no passage, whether it is true. The call is not the solver's, which could read a key in a statement.
    """
    said = [({"says": says}, passage) for says, passage in statements]
    return [found for part in all_of(partial(_judged, study, part) for part in _parts(study, said)) for found in part]


def is_quote_of(quote: str, passage: str) -> bool:
    is_telling = len(quote) <= MAX_PHRASE_CHARS and (len(content_terms(quote)) >= _QUOTE_TERMS or quote.count(" ") > 2)
    return is_telling and bool(content_terms(quote)) and bool(find_phrase(passage, quote))


def keeps_keys(text: str, questions: Sequence[ShortQuestion]) -> bool:
    """Whether the text gives none of their keys away."""
    return not any(violations(text, GuardContext(keys=q.answers, history=[("tutor", q.ask)])) for q in questions)


def _own_fault(question: ModelsQuestion, passage: str) -> str:
    key, *others = question.answers
    is_amount = form_of_key(key) is Amount
    if passage and question.quote and not is_quote_of(question.quote, passage):
        return "its quote is too short, or is not in the passage"
    if question.options and (others or len(set(question.options)) < max(2, len(question.options))):
        return "it needs several options, of which one is right"
    if is_amount and any(form_of_key(other) is Amount and grade(other, [key]) == "wrong" for other in others):
        return "its answers differ from each other"
    # A choice names its answer on the way to its question mark, and a problem's result may be one of its data.
    telling = question.ask.partition("?")[2] if question.options else question.ask
    names_no_other = not any(find_phrase(telling, one[:MAX_PHRASE_CHARS]) for one in question.options if one != key)
    if (
        not (is_amount and question.working)
        and names_no_other
        and violations(telling, GuardContext(keys=question.answers))
    ):
        return "it holds its own answer"
    if question.working and quantities_of(key):
        if (value := worked_out(question.working)) is None:
            return "its working is not plain arithmetic"
        if not comes_to(value, key):
            return f"its working comes to {float(value):g}, which is not its answer"
    return ""


def _disagreement(question: ModelsQuestion, solution: Solution) -> str:
    said = solution.answer
    if not said:
        return "a second reader found no one answer to it"
    value = worked_out(solution.working) if solution.working and quantities_of(said) else None
    if value is not None and not comes_to(value, said):
        return f"a second reader's working comes to {float(value):g}"
    if question.options:
        choice = kinds.Question(id="", prompt="", keys=question.answers, citation=None, evidence="")
        ruling = Choice(choice.model_copy(update={"options": question.options})).grade(said)
    else:
        ruling = grade(said, question.answers, question.ask)
    return "" if ruling == "correct" else f"a second reader answered “{said}”"


def _parts(study: Study, items: Sequence[tuple[Json, str]]) -> list[list[tuple[Json, str]]]:
    assert study.client
    return list(in_parts(items, room_for_task(study.client, _MOST_TOKENS), _task))


def _task(items: Sequence[tuple[Json, str]]) -> Json:
    """Each passage is sent once, with the items that rest on it."""
    groups: dict[str, list[Json]] = {}
    for number, (item, passage) in enumerate(items, start=1):
        groups.setdefault(passage, []).append({"n": number} | item)
    return {"groups": [{"passage": passage, "items": some} for passage, some in groups.items()]}


def _missing(numbers: Sequence[int], count: int) -> str | None:
    return None if sorted(numbers) == list(range(1, count + 1)) else f"give one entry for each n from 1 to {count}"


def _solved(study: Study, items: Sequence[tuple[Json, str]]) -> list[Solution]:
    task = _task(items)

    def fault_in(reply: Solutions) -> str | None:
        return _missing([one.n for one in reply.solutions], len(items))

    def ask() -> Solutions:
        return structured(study, "solver", task, Solutions, fault_in, identity=json.dumps(task))

    return sorted(paid_once(study, "solver", task, Solutions, ask).solutions, key=lambda one: one.n)


def _judged(study: Study, items: Sequence[tuple[Json, str]]) -> list[bool]:
    task = _task(items)

    def fault_in(reply: Findings) -> str | None:
        return _missing([one.n for one in reply.findings], len(items))

    def ask() -> Findings:
        return structured(study, "idea-check", task, Findings, fault_in, identity=json.dumps(task))

    findings = paid_once(study, "idea-check", task, Findings, ask).findings
    return [one.holds for one in sorted(findings, key=lambda one: one.n)]
