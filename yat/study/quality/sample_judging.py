"""Has the judge mark the chosen replies of one env, each with the talk before it and the passages behind it."""

from collections.abc import Iterator
from dataclasses import replace

from yat.model.request import Deferred, ModelError, is_general
from yat.records.kinds import QuestionAsked, ReplyJudged
from yat.records.record import Record
from yat.study.model_calls.retry_limit import gives_up
from yat.study.quality.calibrations import calibrated_dimensions
from yat.study.quality.exchanges import exchanges_in
from yat.study.quality.passages_seen import passages_seen
from yat.study.quality.reply_judge import Exchange, Judgement, ask_judge, rubric_version
from yat.study.quality.sampling import Chosen, replies_to_judge
from yat.study.study import Study
from yat.warehouse.unpublished_records import read_tail, records_with

_FAILURES = 2  # in a row, after which the other replies wait for another night


def judge_chosen(study: Study) -> list[ReplyJudged]:
    """The verdicts that it recorded. A reply that the model was not there for waits for the next run."""
    verdicts, failures = [], 0
    for chosen, exchange in _exchanges(study) if study.client else ():
        try:
            judgement = ask_judge(study, exchange, identity=chosen.reply.id)
            failures = 0
        except Deferred:
            continue
        except ModelError as error:
            if not gives_up(study, error, chosen.reply.id):
                study.notices.append(f"A reply in {study.env.name} was not judged, and waits. {error}")
                if (failures := failures + is_general(error)) == _FAILURES:
                    break
                continue
            judgement = None
        verdicts.append(_verdict(study, chosen, judgement))
        study.record(verdicts[-1], [chosen.reply.id])
    return verdicts


def _exchanges(study: Study) -> Iterator[tuple[Chosen, Exchange]]:
    """It reads the lessons of the chosen replies, and no others."""
    home = study.learner.home
    with study.learner.warehouse.read() as connection:
        tail = read_tail(connection, home.tracker)
        waiting = [one for one in replies_to_judge(connection, tail, study.today) if one.reply.env == study.env.name]
        records = records_with(connection, tail, "lesson", {one.reply.lesson or "" for one in waiting})
        cited = records_with(connection, tail, "id", {name for record in records for name in record.cites})
    for chosen in waiting:
        lesson = [record for record in records if record.lesson == chosen.reply.lesson]
        exchanges = exchanges_in([*_resumed(lesson, cited), *lesson])
        exchange = next((found for reply, found in exchanges if reply.id == chosen.reply.id), None)
        seen = passages_seen(home, chosen.reply, lesson)
        is_sampled = chosen.is_sampled and seen is not None  # without them, faithfulness cannot be marked fairly
        if exchange and (is_sampled or chosen.is_rated_bad):
            passages = list(dict.fromkeys([*(seen or ()), *exchange.passages]))
            yield chosen._replace(is_sampled=is_sampled), replace(exchange, passages=passages)


def _resumed(lesson: list[Record], cited: list[Record]) -> list[Record]:
    """The questions that the lesson took up from an earlier one."""
    earlier = {name for record in lesson for name in record.cites} - {record.id for record in lesson}
    return [record for record in cited if record.id in earlier and isinstance(record.data, QuestionAsked)]


def _verdict(study: Study, chosen: Chosen, judgement: Judgement | None) -> ReplyJudged:
    assert study.client
    model, version = study.client.name, rubric_version()
    if not judgement:
        return ReplyJudged(model=model, rubric_version=version, score=None, sampled=chosen.is_sampled)
    return ReplyJudged(
        model=model,
        rubric_version=version,
        score=judgement.score,
        marks=judgement.marks,
        failed=judgement.failed,
        calibrated=tuple(sorted(calibrated_dimensions(study.learner.home, model, version))),
        sampled=chosen.is_sampled,
    )
