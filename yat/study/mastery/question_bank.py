"""Fills the question bank. A question goes in only with a quote found on its page and a key that was checked."""

import json
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice, takewhile
from typing import NamedTuple, TypeVar

from pydantic import Field

from yat.extract.document import location, parse_location
from yat.home.env.point_map import Point, WrittenQuestion, digest_of
from yat.model.request import Deferred, Json, ModelError, Unusable, is_general
from yat.records import kinds
from yat.records.kinds import Question
from yat.rules.drafting.by_model.gaps import ENOUGH, is_authored, keys_wanted
from yat.rules.drafting.definitions import term_id
from yat.rules.drafting.passages import Passage
from yat.rules.drafting.term_questions import gap_in, whole_sentences
from yat.rules.mastery import question_bank, reviews_due
from yat.rules.mastery.mastery_map import MasteryMap
from yat.study.drafting import chapters_due
from yat.study.drafting.key_check import ModelsQuestion, faults_of, is_quote_of
from yat.study.drafting.question_citations import passage_of, with_citation
from yat.study.mastery import next_point, question_sources
from yat.study.model_calls.paid_once import in_parts, paid_once, room_for_task
from yat.study.model_calls.retry_limit import gives_up
from yat.study.model_calls.structured import structured
from yat.study.read_along.stretch_finder import StretchFinder
from yat.study.study import Study
from yat.text.tokens import shorten

_LESSONS_AHEAD = 3
_STRETCHES_AHEAD = 4
_DAYS_AHEAD = 3  # of reviews
_TASK_TOKENS = 5000  # so that the reply fits its length limit
_PASSAGES = 3  # that are sent with a point
_SHOWN, _SHOWN_CHARS = 3, 300  # of the questions that it has

_Offered = TypeVar("_Offered", ModelsQuestion, WrittenQuestion)


class Written(kinds.Frozen):
    point: str
    questions: list[ModelsQuestion] = Field(max_length=ENOUGH)


class Reply(kinds.Frozen):
    points: list[Written]


class _ComingPoint(NamedTuple):
    point: Point  # as the map has it
    passages: Sequence[Passage]  # what the learner reads for it, in the book's order
    wanted: int  # further questions
    digest: str  # of the point and of the version that it cites
    stem: str
    paged: bool


def prepare_bank(study: Study) -> list[kinds.QuestionsPrepared]:
    """Prepares questions for the coming points, and returns what is new. Where the model fails, rules do it."""
    coming, prepared = list(_coming(study)), list[kinds.QuestionsPrepared]()
    if study.client:
        # The drafting of a chapter adds these, and a batch must not hold a second request for them.
        due = [one for one in chapters_due.for_model(study) if is_authored(study.course.text_of(one))]
        others = [
            one for one in coming if not any(chapter.holds(one.point.location) for chapter in due if one.point.location)
        ]
        prepared, errors = _ask_model(study, others)
        failures = (error for error in errors if not isinstance(error, Deferred))
        study.notices += [f"The model did not finish the question bank of {study.env.name}. {one}" for one in failures]
    for one in coming:
        banked = study.progress.course.bank.get(question_bank.subject(one.point))
        if not banked or banked.digest != one.digest:
            kept = _verified(one, question_bank.as_written(banked.added)) if banked else []
            by = banked.by if banked and kept else kinds.RULES
            prepared.append(_record(study, one, kept or _by_rules(one), by))
    return prepared


def add_variants(study: Study, points: Sequence[Point]) -> None:
    """Has the model write what the author's points lack. What it finished is in the bank, even if this raises."""
    with study.library.read():
        wanting = [
            one for point in points if not point.is_card and keys_wanted(point) and (one := _located(study, point))
        ]
    if errors := _ask_model(study, wanting)[1]:
        raise min(errors, key=lambda error: isinstance(error, Unusable))  # one that is worth another try


def _ask_model(study: Study, coming: Sequence[_ComingPoint]) -> tuple[list[kinds.QuestionsPrepared], list[ModelError]]:
    assert study.client
    prepared, errors, by = [], [], kinds.MODEL + study.client.name
    # Cut before those that are done are left out, so that a later try repeats the requests that were paid for.
    for part in in_parts((one for one in coming if one.wanted), room_for_task(study.client, _TASK_TOKENS), _task):
        if not (some := [one for one in part if not _is_paid_for(study, one)]):
            continue
        try:
            prepared += [_record(study, one, questions, by) for one, questions in _by_model(study, some)]
        except ModelError as error:
            errors.append(error)
            if is_general(error) and not isinstance(error, Deferred):
                break
            for attempt in [_attempt(study, one) for one in some]:
                if gives_up(study, error, attempt):
                    study.record(kinds.ModelAnswered(purpose="questions", key=attempt, text=""))
    return prepared, errors


def _coming(study: Study) -> Iterator[_ComingPoint]:
    spec = study.env.spec
    with study.library.read():
        ahead = islice(next_point.open_points(study), _LESSONS_AHEAD * spec.points_per_lesson)
        new = [status for _, status, _ in ahead]
    mastery = MasteryMap(study.course.map, study.progress, spec.scheduler)  # with no clock: a rest will be over by then
    due = reviews_due.everything_due(mastery, study.today + timedelta(_DAYS_AHEAD), _DAYS_AHEAD * spec.reviews_per_day)
    wanted = {status.point.id for status in (*new, *(one.status for one in due)) if status}
    finder = StretchFinder(study)
    wanted |= {point.id for stretch in islice(finder.ahead(), _STRETCHES_AHEAD) for point in finder.points_in(stretch)}
    yield from filter(None, (_located(study, point) for point in study.course.map.without_cards if point.id in wanted))


def _located(study: Study, point: Point) -> _ComingPoint | None:
    course = study.course
    gate = with_citation(course, point, question_bank.explanation(point))
    if not gate.citation or not (passage := passage_of(course, gate)):
        return None
    text = next(
        course.text_of(one)
        for one in reversed(course.chapters)
        if one.holds(gate.citation.location) and any(passage is other for other in course.passages(one))
    )
    places = {id(one): place for place, one in enumerate(text.passages)}
    if passage.is_example:
        more = list(takewhile(lambda one: one.is_example, text.passages[places[id(passage)] :]))
    else:
        exercises = [with_citation(course, point, one) for one in question_bank.keyed(point)[:1] if one.label]
        more = [one for exercise in exercises for one in question_sources.reading_for(course, exercise)]
    passages = sorted(
        [passage, *(one for one in more if one != passage)][:_PASSAGES], key=lambda one: places.get(id(one), 0)
    )
    wanted = keys_wanted(point) if is_authored(text) else max(0, ENOUGH - len(point.questions))
    digest = question_bank.identity(digest_of([point]), gate.citation.sha256)
    return _ComingPoint(point, passages, wanted, digest, gate.citation.stem, parse_location(gate.citation.location)[1])


def _is_paid_for(study: Study, one: _ComingPoint) -> bool:
    banked = study.progress.course.bank.get(question_bank.subject(one.point))
    was_given_up = _attempt(study, one) in study.progress.model_calls.replies
    return was_given_up or bool(banked and banked.by.startswith(kinds.MODEL))


def _attempt(study: Study, one: _ComingPoint) -> str:
    assert study.client
    return question_bank.identity("questions", question_bank.subject(one.point), study.client.name)


def _by_rules(one: _ComingPoint) -> list[WrittenQuestion]:
    """For a fact that was written with no question: its title, blanked out of a sentence of its passage."""
    if one.point.kind != "fact" or one.point.questions or one.point.ideas:
        return []
    return [
        WrittenQuestion(ask=ask, answers=(one.point.title,), quote=context)
        for _, block in one.passages[0].pieces
        for context, _ in whole_sentences(block.text)
        if block.is_quotable and (ask := gap_in(context, (one.point.title,)))
    ][:1]


def _task(some: Sequence[_ComingPoint]) -> list[Json]:
    def shown(question: WrittenQuestion) -> Json:
        answer = {"answer": shorten(question.answers[0], _SHOWN_CHARS // 3)} if question.answers else {}
        return {"ask": shorten(question.ask, _SHOWN_CHARS)} | answer

    return [
        {
            "point": one.point.id,
            "title": one.point.title,
            "kind": one.point.kind,
            "wanted": one.wanted,
            "asked_already": [shown(question) for question in one.point.questions[:_SHOWN]],
            "passage": "\n\n".join(passage.text for passage in one.passages),
        }
        for one in some
    ]


def _by_model(study: Study, some: Sequence[_ComingPoint]) -> list[tuple[_ComingPoint, list[WrittenQuestion]]]:
    task = _task(some)

    def sifted(reply: Reply) -> list[tuple[_ComingPoint, ModelsQuestion]]:
        written = {entry.point: entry.questions for entry in reply.points}
        return [(one, question) for one in some for question in _verified(one, written.get(one.point.id, ()))]

    def fault_in(reply: Reply) -> str | None:
        offered = sum(
            len(entry.questions[: one.wanted]) for one in some for entry in reply.points if entry.point == one.point.id
        )
        is_misnamed = any(entry.questions for entry in reply.points) and not offered
        is_poor = is_misnamed or len(sifted(reply)) < offered / 2
        return "most quotes are not in their point's passage, or most answers are not new" if is_poor else None

    def ask() -> Reply:
        return structured(study, "questions", {"points": task}, Reply, fault_in, identity=json.dumps(task))

    found = sifted(paid_once(study, "questions", task, Reply, ask))
    faults = faults_of(study, [(question, _grounds(one, question)) for one, question in found])
    kept = [pair for pair, fault in zip(found, faults, strict=True) if not fault]
    return [(one, [question.as_written() for owner, question in kept if owner is one]) for one in some]


def _grounds(one: _ComingPoint, question: ModelsQuestion) -> str:
    """What the solver reads: the passage that it quotes, or for a problem, all of the method."""
    quoted = (p for p in one.passages if one.point.kind == "procedure" or is_quote_of(question.quote, p.text))
    return "\n\n".join(passage.text for passage in quoted)


def _verified(one: _ComingPoint, offered: Sequence[_Offered]) -> list[_Offered]:
    """The offered questions that quote the passage and have a new key. A repeated key would make a gate free."""
    keys = {term_id(answer) or answer for question in one.point.questions for answer in question.answers}
    kept = []
    for question in offered:
        answers = set() if question.options else {term_id(answer) or answer for answer in question.answers}
        if _page_with(one, question.quote) and keys.isdisjoint(answers):
            keys |= answers
            kept.append(question)
    return kept[: one.wanted]


def _page_with(one: _ComingPoint, words: str) -> str | None:
    pieces = (piece for passage in one.passages for piece in passage.pieces)
    return next(
        (location(one.stem, one.paged, p.number) for p, block in pieces if is_quote_of(words, block.text)), None
    )


def _record(study: Study, one: _ComingPoint, added: Sequence[WrittenQuestion], by: str) -> kinds.QuestionsPrepared:
    point = one.point

    def placed(questions: Sequence[Question]) -> tuple[Question, ...]:
        near = (point.model_copy(update={"location": _page_with(one, q.evidence) or point.location}) for q in questions)
        found = (with_citation(study.course, at, question) for at, question in zip(near, questions, strict=True))
        return tuple(question for question in found if question.citation)

    own = question_bank.keyed(point) + [question_bank.explanation(point)] * (
        point.kind != "fact" and not any(q.label for q in point.questions)
    )
    prepared = kinds.QuestionsPrepared(
        point=point.id,
        subject=question_bank.subject(point),
        digest=one.digest,
        by=by,
        questions=placed(own),
        added=placed(question_bank.keyed(point.model_copy(update={"questions": tuple(added)}))),
    )
    study.record(prepared)
    return prepared
