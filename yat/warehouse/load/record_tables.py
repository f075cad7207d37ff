"""Builds the tables that come from the records alone, such as `attempts`. They join and count, and restate no rule."""

import json
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from yat.records import kinds
from yat.records.record import Record
from yat.warehouse.connection import ONE_OF, Connection, listed

_TEXT, _FLAG = "VARCHAR", "BOOLEAN"
_TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


class _Among(NamedTuple):
    """A condition in SQL, with its parameters."""

    condition: str = "true"
    values: tuple[str, ...] = ()

    @classmethod
    def of(cls, column: Literal["id", "lesson"], values: Iterable[str | None]) -> "_Among":
        return cls(f"{column} {ONE_OF}", (listed(set(filter(None, values))),))


def update(connection: Connection, new: Sequence[Record] | None) -> None:
    """Adds the rows of `new` records, which retract no stored one. With None, it derives every row again."""
    records = cited = lessons = _Among()
    if new is None:
        connection.execute("DELETE FROM attempts; DELETE FROM model_calls")
    else:
        records = _Among.of("id", (record.id for record in new))
        cited = _Among.of("id", (name for record in new for name in record.cites))
        lessons = _Among.of("lesson", (record.lesson for record in new))

    def has_news(*wanted: type[kinds.Data]) -> bool:
        return new is None or any(isinstance(record.data, wanted) for record in new)

    if has_news(kinds.AnswerGraded, kinds.GateJudged):
        _add_attempts(connection, records, cited)
    if new is None or any(record.lesson for record in new):
        _replace_lessons(connection, lessons)
    if has_news(kinds.ModelCalled):
        _add_model_calls(connection, records)
    if has_news(kinds.FlowStarted, kinds.FlowFinished):
        _replace_flow_runs(connection)


def _records(among: _Among, *wanted: type[kinds.Data], **fields: object) -> str:
    """A subquery: the records of these kinds that are not retracted, with these fields of their data, by SQL type."""
    picked = f", unnest(from_json(data, '{json.dumps(fields)}'))" if fields else ""
    names = ", ".join(f"'{kind.kind}'" for kind in wanted)
    return f"""(SELECT id, written_at, day, env, lesson, cites {picked} FROM records
                WHERE kind IN ({names}) AND NOT retracted AND {among.condition})"""


def _add_attempts(connection: Connection, among: _Among, cited: _Among) -> None:
    question = {"prompt": _TEXT, "point": _TEXT, "citation": {"location": _TEXT, "sha256": _TEXT}}
    query = f"""
        INSERT INTO attempts BY NAME
        SELECT graded.id AS record_id, graded.env, graded.lesson, graded.day, verdict, grader, aided, review, purpose,
               question.prompt, question.point, question.citation.location, question.citation.sha256, text AS answer
        FROM {_records(among, kinds.AnswerGraded, kinds.GateJudged, verdict=_TEXT, grader=_TEXT, aided=_FLAG)} AS graded
        LEFT JOIN {_records(cited, kinds.QuestionAsked, question=question, review=_FLAG, purpose=_TEXT)} AS asked
            ON asked.id = graded.cites[1]
        LEFT JOIN {_records(cited, kinds.LearnerSaid, text=_TEXT)} AS said ON said.id = graded.cites[-1]
        ORDER BY graded.written_at, graded.id"""
    connection.execute(query, among.values + cited.values * 2)


def _replace_lessons(connection: Connection, among: _Among) -> None:
    connection.execute(f"DELETE FROM lessons WHERE {among.condition}", among.values)
    query = f"""
        INSERT INTO lessons BY NAME
        SELECT lesson, env, day, unit, model, coalesce(correct, 0) AS correct, coalesce(wrong, 0) AS wrong,
               lesson IN (SELECT lesson FROM {_records(among, kinds.LessonClosed)} WHERE lesson NOTNULL) AS closed
        FROM {_records(among, kinds.LessonOpened, unit=_TEXT, model=_TEXT)}
        LEFT JOIN (
            SELECT lesson, countif(verdict = 'correct') AS correct, countif(verdict = 'wrong') AS wrong
            FROM attempts WHERE {among.condition} GROUP BY lesson
        ) USING (lesson)
        WHERE lesson NOTNULL ORDER BY written_at, id"""
    connection.execute(query, among.values * 3)


def _replace_flow_runs(connection: Connection) -> None:
    connection.execute(f"""
        DELETE FROM flow_runs;
        INSERT INTO flow_runs BY NAME
        SELECT started.id AS run, flow, started.written_at AS started_at, finished.written_at AS finished_at,
               coalesce(status, 'unfinished') AS status, summary, problems
        FROM {_records(_Among(), kinds.FlowStarted, flow=_TEXT)} AS started
        LEFT JOIN (  -- a run whose publish then failed has ended twice
            FROM {_records(_Among(), kinds.FlowFinished, status=_TEXT, summary=[_TEXT], problems=[_TEXT])}
            QUALIFY row_number() OVER (PARTITION BY cites[1] ORDER BY written_at DESC, id DESC) = 1
        ) AS finished ON finished.cites[1] = started.id
        ORDER BY started.written_at, started.id""")


def _add_model_calls(connection: Connection, among: _Among) -> None:
    fields = dict.fromkeys(("purpose", "model", "prompt_version", "status"), _TEXT)
    fields |= dict.fromkeys(("latency_ms", *_TOKENS), "BIGINT")
    query = f"""INSERT INTO model_calls BY NAME
                SELECT id AS record_id, * EXCLUDE (id, written_at, cites)
                FROM {_records(among, kinds.ModelCalled, **fields)} ORDER BY written_at, id"""
    connection.execute(query, among.values)
