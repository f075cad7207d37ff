"""Runs a learner's own SQL query, which can read the warehouse and nothing else."""

from typing import Any

import duckdb

from yat.errors import YatError
from yat.home.paths import Home
from yat.warehouse.connection import Warehouse

_READS = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)


def run_query(home: Home, query: str) -> tuple[list[str], list[tuple[Any, ...]]]:
    with Warehouse(home.warehouse).sandboxed() as connection:
        try:
            statements = connection.extract_statements(query)
            if len(statements) != 1 or statements[0].type not in _READS:
                raise YatError("`yat sql` is read-only, and runs one SELECT at a time.")
            result = connection.execute(query)
            return [column[0] for column in result.description], result.fetchall()
        except duckdb.Error as error:
            raise YatError(f"{error}\n`yat sql 'SHOW TABLES'` lists what can be read.") from None
