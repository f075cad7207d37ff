"""Fills the question bank for the coming points. A question goes in only with a key and a quote found on its page."""

import json
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from pydantic import Field

from yat.extract.document import location, parse_location
from yat.extract.quotes import MAX_PHRASE_CHARS, find_phrase
from yat.home.env.point_map import Point, WrittenQuestion, digest_of
from yat.model.request import Deferred, ModelError, is_general
from yat.records import kinds
from yat.records.kinds import Question
from yat.rules.drafting.definitions import term_id
from yat.rules.drafting.passages import Passage
from yat.rules.drafting.term_questions import gap_in, whole_sentences
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import violations
from yat.rules.mastery import question_bank, reviews_due
from yat.rules.mastery.mastery_map import MasteryMap
from yat.study.drafting.chapter_points import ModelsQuestion, without_leaks
from yat.study.drafting.question_citations import passage_of, with_citation
from yat.study.mastery import next_point
from yat.study.model_calls.retry_limit import gives_up
from yat.study.model_calls.structured import structured
from yat.study.read_along.stretch_finder import StretchFinder
from yat.study.study import Study

_LESSONS_AHEAD = 3
_STRETCHES_AHEAD = 4
_DAYS_AHEAD = 3  # of reviews
_ENOUGH = 3  # questions to a point; a model is not paid for more
_PER_CALL = 6  # points, so that the reply fits its length limit


class Written(kinds.Frozen):
    point: str
    questions: list[ModelsQuestion] = Field(max_length=_ENOUGH)


class Reply(kinds.Frozen):
    points: list[Written]


class _ComingPoint(NamedTuple):
    point: Point  # as the map has it
    passage: Passage
    digest: str  # of the point and of the version that it cites
    stem: str
    paged: bool


def prepare_bank(study: Study) -> list[kinds.QuestionsPrepared]:
    """Prepares questions for the coming points, and returns what is new. Where the model fails, rules do it."""
    coming = list(_coming(study))
    for_model = [one for one in coming if study.client and _wants_the_model(study, one)]
    prepared = []
    for start in range(0, len(for_model), _PER_CALL):
        assert study.client
        try:
            written = _by_model(study, for_model[start : start + _PER_CALL])
        except Deferred:
            continue
        except ModelError as error:
            study.notices.append(f"The model did not finish the question bank of {study.env.name}. {error}")
            if is_general(error):
                break
            for attempt in [_attempt(study, one) for one in for_model[start : start + _PER_CALL]]:
                if gives_up(study, error, attempt):
                    study.record(kinds.ModelAnswered(purpose="questions", key=attempt, text=""))
            continue
        by = kinds.MODEL + study.client.name
        prepared += [_record(study, one, questions, by) for one, questions in written]
    for one in coming:
        banked = study.progress.course.bank.get(question_bank.subject(one.point))
        if not banked or banked.digest != one.digest:
            kept = _verified(one, question_bank.as_written(banked.added)) if banked else []
            by = banked.by if banked and kept else kinds.RULES
            prepared.append(_record(study, one, kept or _by_rules(one), by))
    return prepared


def _coming(study: Study) -> Iterator[_ComingPoint]:
    spec = study.env.spec
    with study.library.read():
        ahead = islice(next_point.open_points(study), _LESSONS_AHEAD * spec.points_per_lesson)
        new = [status for _, status, _ in ahead]
    mastery = MasteryMap(study.course.map, study.progress, spec.scheduler)  # with no clock: a rest will be over by then
    due = reviews_due.everything_due(mastery, study.today + timedelta(_DAYS_AHEAD))
    due = due[: _DAYS_AHEAD * spec.reviews_per_day]
    wanted = {status.point.id for status in (*new, *(one.status for one in due)) if status}
    finder = StretchFinder(study)
    wanted |= {point.id for stretch in islice(finder.ahead(), _STRETCHES_AHEAD) for point in finder.points_in(stretch)}
    for point in study.course.map.points:
        gate = with_citation(study.course, point, question_bank.explanation(point)) if point.id in wanted else None
        if gate and gate.citation and (passage := passage_of(study.course, gate)):
            digest = question_bank.identity(digest_of([point]), gate.citation.sha256)
            yield _ComingPoint(point, passage, digest, gate.citation.stem, parse_location(gate.citation.location)[1])


def _wants_the_model(study: Study, one: _ComingPoint) -> bool:
    banked = study.progress.course.bank.get(question_bank.subject(one.point))
    was_given_up = _attempt(study, one) in study.progress.model_calls.replies
    is_paid_for = was_given_up or (banked and banked.by.startswith(kinds.MODEL))
    return len(one.point.questions) < _ENOUGH and not is_paid_for


def _attempt(study: Study, one: _ComingPoint) -> str:
    assert study.client
    return question_bank.identity("questions", question_bank.subject(one.point), study.client.name)


def _by_rules(one: _ComingPoint) -> list[WrittenQuestion]:
    """For a fact that was written with no question: its title, blanked out of a sentence of its passage."""
    if one.point.kind != "fact" or one.point.questions or one.point.ideas:
        return []
    return [
        WrittenQuestion(ask=ask, answers=(one.point.title,), quote=context)
        for _, block in one.passage.pieces
        for context, _ in whole_sentences(block.text)
        if block.is_quotable and (ask := gap_in(context, (one.point.title,)))
    ][:1]


def _by_model(study: Study, some: Sequence[_ComingPoint]) -> list[tuple[_ComingPoint, list[WrittenQuestion]]]:
    task = [
        {
            "point": one.point.id,
            "title": one.point.title,
            "kind": one.point.kind,
            "wanted": _ENOUGH - len(one.point.questions),
            "asked_already": [{"ask": q.ask, "answer": q.answers[0]} for q in one.point.questions if not q.label],
            "passage": "\n\n".join(block.text for block in one.passage.paragraphs()),
        }
        for one in some
    ]

    def sifted(reply: Reply) -> list[tuple[_ComingPoint, list[WrittenQuestion]]]:
        written = {entry.point: [question.as_written() for question in entry.questions] for entry in reply.points}
        return [(one, _verified(one, written.get(one.point.id, ()))) for one in some]

    def fault_in(reply: Reply) -> str | None:
        offered = sum(len(entry.questions) for entry in reply.points)
        kept = sum(len(questions) for _, questions in sifted(reply))
        return "most quotes are not in their passage, or most answers are not new" if kept < offered / 2 else None

    return sifted(structured(study, "questions", {"points": task}, Reply, fault_in, identity=json.dumps(task)))


def _verified(one: _ComingPoint, offered: Sequence[WrittenQuestion]) -> list[WrittenQuestion]:
    """The offered questions that quote the passage and have a new key. A repeated key would make a gate free."""
    keys = {term_id(answer) or answer for question in one.point.questions for answer in question.answers}
    kept = []
    for question in offered:
        answers = {term_id(answer) or answer for answer in question.answers}
        gives_itself_away = one.point.kind != "procedure" and violations(
            question.ask, GuardContext(keys=question.answers)
        )
        if _page_with(one, question.quote) and keys.isdisjoint(answers) and not (question.options or gives_itself_away):
            keys |= answers
            kept.append(without_leaks(question))
    return kept[: max(0, _ENOUGH - len(one.point.questions))]


def _page_with(one: _ComingPoint, words: str) -> str | None:
    pieces = one.passage.pieces if len(words) <= MAX_PHRASE_CHARS else ()
    return next(
        (location(one.stem, one.paged, p.number) for p, block in pieces if find_phrase(block.text, words)), None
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
