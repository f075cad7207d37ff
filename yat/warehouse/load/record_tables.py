"""Builds the tables that come from the records alone, such as `attempts`. They join and count, and restate no rule."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import polars as pl

from yat.records import kinds
from yat.records.record import Record
from yat.warehouse.connection import ONE_OF, Connection, listed
from yat.warehouse.load.bulk_insert import TEXT, TEXTS, insert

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
        insert(connection, "attempts", _attempts(connection, records, cited))
    if new is None or any(record.lesson for record in new):
        connection.execute(f"DELETE FROM lessons WHERE {lessons.condition}", lessons.values)
        insert(connection, "lessons", _lessons(connection, lessons))
    if has_news(kinds.ModelCalled):
        insert(connection, "model_calls", _model_calls(connection, records))
    if has_news(kinds.FlowStarted, kinds.FlowFinished):
        connection.execute("DELETE FROM flow_runs")
        insert(connection, "flow_runs", _flow_runs(connection))


def _records(connection: Connection, among: _Among, *wanted: type[kinds.Data], **fields: pl.DataType) -> pl.DataFrame:
    """The records of these kinds that are not retracted, with these fields of their data as columns."""
    query = f"""SELECT id, written_at, day, env, lesson, cites, data::VARCHAR AS data FROM records
                WHERE kind IN ({", ".join("?" * len(wanted))}) AND NOT retracted AND {among.condition}"""
    frame = pl.DataFrame(connection.sql(query, params=[*(kind.kind for kind in wanted), *among.values]))
    frame = frame.with_columns(pl.col("data").str.json_decode(pl.Struct(fields))).unnest("data") if fields else frame
    return frame.sort("written_at", "id")


def _attempts(connection: Connection, among: _Among, cited: _Among) -> pl.DataFrame:
    citation = pl.Struct({"location": TEXT, "sha256": TEXT})
    question = pl.Struct({"prompt": TEXT, "point": TEXT, "citation": citation})
    asked = _records(connection, cited, kinds.QuestionAsked, question=question, review=pl.Boolean(), purpose=TEXT)
    asked = asked.select("review", "question", pl.col("purpose").fill_null("check"), asked="id")
    asked = asked.unnest("question").unnest("citation")
    said = _records(connection, cited, kinds.LearnerSaid, text=TEXT).select(said="id", answer="text")
    return (
        _records(connection, among, kinds.AnswerGraded, kinds.GateJudged, verdict=TEXT, grader=TEXT, aided=pl.Boolean())
        .with_columns(asked=pl.col("cites").list.first(), said=pl.col("cites").list.last())
        .join(asked, on="asked", how="left", maintain_order="left")
        .join(said, on="said", how="left", maintain_order="left")
        .rename({"id": "record_id"})
        .drop("asked", "said", "cites", "written_at")
    )


def _lessons(connection: Connection, among: _Among) -> pl.DataFrame:
    query = f"SELECT lesson, verdict FROM attempts WHERE {among.condition}"
    attempts = pl.DataFrame(connection.sql(query, params=list(among.values)))
    verdicts = attempts.group_by("lesson").agg(
        (pl.col("verdict") == verdict).sum().alias(verdict) for verdict in ("correct", "wrong")
    )
    closed = _records(connection, among, kinds.LessonClosed).select("lesson", closed=True).unique()
    return (
        _records(connection, among, kinds.LessonOpened, unit=TEXT, model=TEXT)
        .select("lesson", "env", "day", "unit", "model")
        .drop_nulls("lesson")
        .join(verdicts, on="lesson", how="left", maintain_order="left")
        .join(closed, on="lesson", how="left", maintain_order="left")
        .with_columns(pl.col("correct", "wrong").fill_null(0), pl.col("closed").fill_null(value=False))
    )


def _flow_runs(connection: Connection) -> pl.DataFrame:
    among = _Among()
    finished = _records(connection, among, kinds.FlowFinished, status=TEXT, summary=TEXTS, problems=TEXTS).select(
        "status", "summary", "problems", run=pl.col("cites").list.first(), finished_at="written_at"
    )
    finished = finished.unique("run", keep="last")  # a run whose publish then failed has ended twice
    return (
        _records(connection, among, kinds.FlowStarted, flow=TEXT)
        .select("flow", run="id", started_at="written_at")
        .join(finished, on="run", how="left", maintain_order="left")
        .with_columns(pl.col("status").fill_null("unfinished"))
    )


def _model_calls(connection: Connection, among: _Among) -> pl.DataFrame:
    fields: dict[str, pl.DataType] = dict.fromkeys(("purpose", "model", "prompt_version", "status"), TEXT)
    fields |= dict.fromkeys(("latency_ms", *_TOKENS), pl.Int64())
    calls = _records(connection, among, kinds.ModelCalled, **fields)
    return calls.rename({"id": "record_id"}).drop("cites", "written_at")
