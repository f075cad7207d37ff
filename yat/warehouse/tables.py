"""The tables that polars derives from the records and their fold. They join and count, and restate no rule."""

from contextlib import suppress

import polars as pl

from yat.errors import YatError
from yat.home.envs import Env, load_envs
from yat.home.graph_schema import load_schema
from yat.home.paths import Home
from yat.home.point_map import PointMap, load_map
from yat.home.project_plan import load_plan
from yat.records import kinds
from yat.rules import subtasks
from yat.rules.board import Board
from yat.rules.causes import Settled, endings
from yat.rules.state import Asked, Progress
from yat.warehouse import graph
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
        # DuckDB refuses a column of nothing but None, which polars gives no type. Left out, it is NULL anyway.
        connection.register("frame", _ArrowStream(frame.select(pl.exclude(pl.Null))))
        connection.execute(f"INSERT INTO {table} BY NAME SELECT * FROM frame")
        connection.unregister("frame")


def rebuild(connection: Connection, home: Home) -> None:
    rows = connection.execute("SELECT env, progress FROM internal.progress ORDER BY env").fetchall()
    progress = {scope: Progress.model_validate_json(state) for scope, state in rows}
    records = connection.execute("SELECT id, kind, cites FROM records WHERE NOT retracted").fetchall()
    standing = {name: graph.Stored(kind, cites) for name, kind, cites in records}
    envs = load_envs(home)[0]
    boards = _boards(envs, progress)
    graph_rows = graph.Graph(boards, progress.get(SHARED) or Progress(), load_schema(), standing).rows
    attempts = _attempts(connection)
    frames = {
        "attempts": attempts,
        "lessons": _lessons(connection, attempts),
        "question_outcomes": _question_outcomes(connection, boards),
        "subtasks": _subtasks(envs, progress),
        "flow_runs": _flow_runs(connection),
        "model_calls": _model_calls(connection),
        **{table: pl.DataFrame(graph_rows[table], infer_schema_length=None) for table in graph.TABLES},
    }
    for table, frame in frames.items():
        connection.execute(f"DELETE FROM {table}")
        insert(connection, table, frame)


def _boards(envs: list[Env], progress: dict[str, Progress]) -> dict[str, Board]:
    boards = {env: Board(PointMap(), state, "ladder") for env, state in progress.items() if env != SHARED}
    for env in envs:
        with suppress(YatError):  # the chat and the consolidate flow both report a broken map
            boards[env.name] = Board(load_map(env), progress.get(env.name) or Progress(), env.spec.scheduler)
    return boards


def _question_outcomes(connection: Connection, boards: dict[str, Board]) -> pl.DataFrame:
    query = """SELECT record_id, settled.day, asked, seq FROM internal.settled JOIN records ON id = record_id
               WHERE settled.env = ? ORDER BY written_at, id"""
    rows = []
    for env, board in sorted(boards.items()):
        stored = connection.execute(query, [env]).fetchall()
        settled = (Settled(record, day, Asked.model_validate_json(asked), seq) for record, day, asked, seq in stored)
        rows += [
            (one.record, env, one.day, one.asked.question.point and ending.point, ending.cause)
            for one, ending in endings(board, settled)
        ]
    columns = {"record_id": _TEXT, "env": _TEXT, "day": pl.Date(), "point": _TEXT, "cause": _TEXT}
    return pl.DataFrame(rows, pl.Schema(columns), orient="row")


def _subtasks(envs: list[Env], progress: dict[str, Progress]) -> pl.DataFrame:
    rows = []
    for env in (env for env in envs if env.spec.mode == "project"):
        with suppress(YatError):  # a lesson and `yat lint` report a broken plan
            plan = subtasks.laid_over(load_plan(env).in_order(), progress.get(env.name) or Progress())
            rows += [row | {"env": env.name, "seq": seq} for seq, row in enumerate(plan, start=1)]
    return pl.DataFrame(rows, infer_schema_length=None)


def _records(connection: Connection, *wanted: type[kinds.Data], **fields: pl.DataType) -> pl.DataFrame:
    """The standing records of these kinds, with these fields of their data as columns."""
    query = """SELECT id, written_at, day, env, lesson, cites, data::VARCHAR AS data
               FROM records WHERE list_contains(?, kind) AND NOT retracted ORDER BY written_at, id"""
    frame = pl.DataFrame(connection.sql(query, params=[[kind.kind for kind in wanted]]))
    return frame.with_columns(pl.col("data").str.json_decode(pl.Struct(fields))).unnest("data") if fields else frame


def _attempts(connection: Connection) -> pl.DataFrame:
    citation = pl.Struct({"location": _TEXT, "sha256": _TEXT})
    question = pl.Struct({"prompt": _TEXT, "point": _TEXT, "citation": citation})
    asked = _records(connection, kinds.QuestionAsked, question=question, review=pl.Boolean(), purpose=_TEXT)
    asked = asked.select("review", "question", pl.col("purpose").fill_null("check"), asked="id")
    asked = asked.unnest("question").unnest("citation")
    said = _records(connection, kinds.LearnerSaid, text=_TEXT).select(said="id", answer="text")
    return (
        _records(connection, kinds.AnswerGraded, kinds.GateJudged, verdict=_TEXT, grader=_TEXT, aided=pl.Boolean())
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
