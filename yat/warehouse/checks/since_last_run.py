"""Keeps what the suites compare from one run of a flow to the next: the tables' sizes, and which exercises had keys."""

from yat.warehouse.connection import Connection

_MAY_SHRINK = ("quarantine", "gaps")  # which is good news
# The charts only add up other tables, and the question bank drops a source's questions whenever that is edited.
_VIEWS = (
    *("figures", "eval_runs", "eval_scores", "judge_calibrations", "reply_scores"),
    *("knowledge_bases", "concepts_studied", "edges", "check_results"),
)
_COUNTED = """
    SELECT table_name, bool_or(column_name = 'env') FROM duckdb_columns()
    WHERE database_name = 'yat' AND schema_name = 'main' AND NOT list_contains($may_shrink, table_name)
        AND (list_contains($views, table_name) OR table_oid IN (SELECT table_oid FROM duckdb_tables()))
    GROUP BY ALL"""
_ROW_COUNTS = """
    CREATE OR REPLACE TABLE internal.row_counts AS
    SELECT
        coalesce(now.env, before.env) AS env, coalesce(now.kept_in, before.kept_in) AS kept_in,
        coalesce(now.rows, 0) AS rows, before.rows AS rows_before
    FROM ({counts}) AS now FULL JOIN (FROM internal.row_counts WHERE rows > 0) AS before
        ON now.env IS NOT DISTINCT FROM before.env AND now.kept_in = before.kept_in"""
_EXERCISE_KEYS = """
    CREATE OR REPLACE TABLE internal.exercise_keys AS
    SELECT env, stem, exercise, now.has_key, before.has_key AS had_key
    FROM (
        SELECT env, stem, [chapter, section, heading, number]::VARCHAR AS exercise, count(key) > 0 AS has_key
        FROM exercises GROUP BY ALL
    ) AS now LEFT JOIN internal.exercise_keys AS before USING (env, stem, exercise)"""


def compare_with_last_run(staged: Connection) -> None:
    tables = staged.execute(_COUNTED, {"may_shrink": _MAY_SHRINK, "views": _VIEWS}).fetchall()
    counts = (
        f"SELECT {'env' if has_env else 'NULL::VARCHAR AS env'}, '{name}' AS kept_in, count(*) AS rows "
        f"FROM {name} GROUP BY 1"
        for name, has_env in tables
    )
    staged.execute(_ROW_COUNTS.format(counts=" UNION ALL ".join(counts)))
    staged.execute(_EXERCISE_KEYS)
