"""Acts on broken invariants: puts an env's tables back as they were last published, or stops the whole publish."""

from collections.abc import Iterable

from yat.errors import YatError
from yat.warehouse.checks.suites import Outcome, Part
from yat.warehouse.connection import ONE_OF, Connection, listed
from yat.warehouse.load.sources import SOURCE_TABLES

PUBLISHED = "published"  # the name by which a staged warehouse knows the last good one

# The records and their folds are never held back, so a lesson still knows every answer.
_TABLES: dict[Part, tuple[str, ...]] = {
    "sources": SOURCE_TABLES,
    "progress": (
        *("lessons", "attempts", "points", "mastery_events", "question_outcomes", "subtasks"),
        *("mistakes", "notes", "facts", "summaries", "gaps", "internal.edges"),
    ),
}
_STAY = {"sources": "the sources of {} stay as they were", "progress": "the charts and tables of {} stay as they were"}


class CheckFailedError(YatError):
    """The staged warehouse holds something that a suite refuses."""


def hold_back(staged: Connection, outcomes: Iterable[Outcome]) -> list[str]:
    """Returns a message for each broken invariant. Raises CheckFailedError if one is not of particular envs."""
    broken = [outcome for outcome in outcomes if outcome.is_broken_invariant]
    if any(one.error or not one.suite.holds_back or None in dict(one.bad_rows) for one in broken):
        details = " ".join(one.detail for one in broken)
        raise CheckFailedError(f"A data check failed, so your data stays as it was. {details}")
    messages = []
    for one in broken:
        assert one.suite.holds_back
        envs = sorted({env for env, _ in one.bad_rows if env})
        _put_back(staged, one.suite.holds_back, envs)
        messages.append(f"A data check failed, so {_STAY[one.suite.holds_back].format(', '.join(envs))}. {one.detail}")
    return messages


def _put_back(staged: Connection, part: Part, envs: list[str]) -> None:
    has_earlier = staged.execute("FROM duckdb_databases() WHERE database_name = ?", [PUBLISHED]).fetchall()
    for table in _TABLES[part]:
        staged.execute(f"DELETE FROM {table} WHERE env {ONE_OF}", [listed(envs)])
        if has_earlier:
            staged.execute(f"INSERT INTO {table} FROM {PUBLISHED}.{table} WHERE env {ONE_OF}", [listed(envs)])
    if part == "progress":
        staged.execute("INSERT INTO internal.held_back SELECT unnest(?)", [envs])
        staged.execute(f"DELETE FROM internal.explained WHERE env {ONE_OF}", [listed(envs)])
