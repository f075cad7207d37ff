"""Puts rows into a staged warehouse in bulk."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl
from pydantic_core import to_json

from yat.warehouse.connection import Connection

TEXT, TEXTS = pl.String(), pl.List(pl.String)


class _ArrowStream:
    """Shows DuckDB only a frame's Arrow stream. Given the frame itself, it would import pyarrow and numpy."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.__arrow_c_stream__ = frame.__arrow_c_stream__


def frame_of(rows: Sequence[Sequence[Any]], columns: Mapping[str, pl.DataType]) -> pl.DataFrame:
    values = zip(*rows, strict=True) if rows else [()] * len(columns)
    return pl.DataFrame(dict(zip(columns, map(column_of, values, columns.values()), strict=True)))


def column_of(values: Sequence[Any], kind: pl.DataType) -> pl.Series:
    if kind == TEXTS:  # through JSON, since polars would make a series of each list
        return pl.Series([to_json(values).decode()]).str.json_decode(pl.List(TEXTS)).explode().head(len(values))
    return pl.Series(values, dtype=kind)


def insert(connection: Connection, table: str, frame: pl.DataFrame) -> None:
    if frame.height:
        # DuckDB refuses a column of nothing but None, which polars gives no type. Left out, it is NULL anyway.
        stream = _ArrowStream(frame.select(pl.exclude(pl.Null)))
        connection.register("frame", stream)
        connection.execute(f"INSERT INTO {table} BY NAME SELECT * FROM frame")
        connection.unregister("frame")
        del stream.__arrow_c_stream__  # DuckDB holds on to what was registered until the transaction ends


def empty(connection: Connection, table: str) -> None:
    """Empties a table by making it anew, since DuckDB never reclaims the deleted rows of one with a primary key."""
    schema, _, name = table.rpartition(".")
    query = "SELECT sql FROM duckdb_tables() WHERE database_name = 'yat' AND schema_name = ? AND table_name = ?"
    ((definition,),) = connection.execute(query, [schema or "main", name]).fetchall()
    connection.execute(f"DROP TABLE {table}; {definition}")
