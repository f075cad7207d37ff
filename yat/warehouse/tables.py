"""The tables that polars derives from the records and their fold. They join and count, and restate no rule."""

from contextlib import suppress

import polars as pl

from yat.errors import YatError
from yat.home.envs import load_envs
from yat.home.paths import Home
from yat.home.point_map import Point, load_points
from yat.records import kinds
from yat.rules.progress import Progress
from yat.warehouse.connection import Connection
from yat.warehouse.tail import SHARED

_TEXT, _TEXTS = pl.String(), pl.List(pl.String)
_TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


class _ArrowStream:
    """Shows DuckDB only a frame's Arrow stream. Given the frame itself, it would import pyarrow and numpy."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.__arrow_c_stream__ = frame.__arrow_c_stream__


def insert(connection: Connection, table: str, frame: pl.DataFrame) -> None:
    if frame.height:
        connection.register("frame", _ArrowStream(frame))
        connection.execute(f"INSERT INTO {table} BY NAME SELECT * FROM frame")
        connection.unregister("frame")


def rebuild(connection: Connection, home: Home) -> None:
    rows = connection.execute("SELECT env, progress FROM internal.progress ORDER BY env").fetchall()
    progress = {scope: Progress.model_validate_json(state) for scope, state in rows}
    points = _maps(home)
    attempts, facts = _attempts(connection), _facts(progress)
    frames = {
        "attempts": attempts,
        "lessons": _lessons(connection, attempts),
        "flow_runs": _flow_runs(connection),
        "model_calls": _model_calls(connection),
        "facts": facts,
        "edges": _edges(facts, points),
        "points": _points(points, progress),
        "profile_lines": _profile_lines(progress.get(SHARED) or Progress()),
    }
    for table, frame in frames.items():
        connection.execute(f"DELETE FROM {table}")
        insert(connection, table, frame)


def _records(connection: Connection, kind: type[kinds.Data], **fields: pl.DataType) -> pl.DataFrame:
    """The standing records of one kind, with these fields of their data as columns."""
    query = """SELECT id, written_at, day, env, lesson, cites, data::VARCHAR AS data
               FROM records WHERE kind = ? AND NOT retracted ORDER BY written_at, id"""
    frame = pl.DataFrame(connection.sql(query, params=[kind.kind]))
    return frame.with_columns(pl.col("data").str.json_decode(pl.Struct(fields))).unnest("data") if fields else frame


def _attempts(connection: Connection) -> pl.DataFrame:
    citation = pl.Struct({"location": _TEXT, "sha256": _TEXT})
    question = pl.Struct({"prompt": _TEXT, "citation": citation})
    asked = _records(connection, kinds.QuestionAsked, question=question, review=pl.Boolean())
    asked = asked.select("review", "question", asked="id").unnest("question").unnest("citation")
    said = _records(connection, kinds.LearnerSaid, text=_TEXT).select(said="id", answer="text")
    return (
        _records(connection, kinds.AnswerGraded, verdict=_TEXT, grader=_TEXT, aided=pl.Boolean())
        .with_columns(asked=pl.col("cites").list.first(), said=pl.col("cites").list.last())
        .join(asked, on="asked", how="left", maintain_order="left")
        .join(said, on="said", how="left", maintain_order="left")
        .rename({"id": "record_id"})
        .drop("asked", "said", "cites", "written_at")
    )


def _lessons(connection: Connection, attempts: pl.DataFrame) -> pl.DataFrame:
    verdicts = attempts.group_by("lesson").agg(
        (pl.col("verdict") == verdict).sum().alias(verdict) for verdict in ("correct", "wrong")
    )
    closed = _records(connection, kinds.LessonClosed).select("lesson", closed=True).unique()
    return (
        _records(connection, kinds.LessonOpened, unit=_TEXT, model=_TEXT)
        .select("lesson", "env", "day", "unit", "model")
        .drop_nulls("lesson")
        .join(verdicts, on="lesson", how="left", maintain_order="left")
        .join(closed, on="lesson", how="left", maintain_order="left")
        .with_columns(pl.col("correct", "wrong").fill_null(0), pl.col("closed").fill_null(value=False))
    )


def _flow_runs(connection: Connection) -> pl.DataFrame:
    finished = _records(connection, kinds.FlowFinished, status=_TEXT, summary=_TEXTS, problems=_TEXTS).select(
        "status", "summary", "problems", run=pl.col("cites").list.first(), finished_at="written_at"
    )
    return (
        _records(connection, kinds.FlowStarted, flow=_TEXT)
        .select("flow", run="id", started_at="written_at")
        .join(finished, on="run", how="left", maintain_order="left")
        .with_columns(pl.col("status").fill_null("unfinished"))
    )


def _model_calls(connection: Connection) -> pl.DataFrame:
    fields: dict[str, pl.DataType] = dict.fromkeys(("purpose", "model", "prompt_version", "status"), _TEXT)
    fields |= dict.fromkeys(("latency_ms", *_TOKENS), pl.Int64())
    return _records(connection, kinds.ModelCalled, **fields).rename({"id": "record_id"}).drop("cites", "written_at")


def _facts(progress: dict[str, Progress]) -> pl.DataFrame:
    rows = []
    for env, state in progress.items():
        rows += [(env, miss.prompt, "closed", list(miss.records)) for miss in state.closed_misses]
        rows += [(env, miss.question.prompt, "open", list(miss.records)) for miss in state.misses.values()]
    frame = pl.DataFrame(rows, {"env": _TEXT, "text": _TEXT, "status": _TEXT, "cites": _TEXTS}, orient="row")
    return frame.with_columns(id="mistake/" + pl.col("cites").list.first(), type=pl.lit("mistake"))


def _maps(home: Home) -> dict[str, tuple[Point, ...]]:
    maps = {}
    for env in load_envs(home)[0]:
        with suppress(YatError):  # the chat and the consolidate flow both report a broken map
            maps[env.name] = load_points(env)
    return maps


def _points(maps: dict[str, tuple[Point, ...]], progress: dict[str, Progress]) -> pl.DataFrame:
    rows = [
        (env, point.id, point.title, (progress.get(env) or Progress()).state_of(point.id))
        for env, points in maps.items()
        for point in points
    ]
    return pl.DataFrame(rows, dict.fromkeys(("env", "point", "title", "state"), _TEXT), orient="row")


def _edges(facts: pl.DataFrame, maps: dict[str, tuple[Point, ...]]) -> pl.DataFrame:
    cites = facts.select(source="id", relation=pl.lit("cites"), target="cites").explode("target")
    requires = [
        (f"{env}/{point.id}", "requires", f"{env}/{required}")
        for env, points in maps.items()
        for point in points
        for required in point.requires
    ]
    return pl.concat([cites, pl.DataFrame(requires, cites.schema, orient="row")])


def _profile_lines(shared: Progress) -> pl.DataFrame:
    frame = pl.DataFrame(list(shared.preferences.items()), {"id": _TEXT, "text": _TEXT}, orient="row")
    return frame.with_columns(status=pl.lit("stated"), cites=pl.concat_list("id"))
