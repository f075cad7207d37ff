"""The tables that a run leaves in Prefect's UI: what it read, drafted, checked and spent."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import httpx
from prefect.artifacts import create_table_artifact

from yat.home.budget import Budget
from yat.pipeline.consolidate import DraftedUnit
from yat.pipeline.model_jobs import EnvResult
from yat.pipeline.publishing import UNDER_CHECKS
from yat.pipeline.question_bank import in_words
from yat.pipeline.run_ledger import RunReport
from yat.records.kinds import ModelCalled, QuestionsPrepared
from yat.rules import spending
from yat.sources.changes import MediaChanges
from yat.sources.media import Readings
from yat.warehouse.checks.suites import Outcome

_MOST_ROWS = 500
_UNPUBLISHED = {"kind": "problem", "what": "Nothing was published, so the last good warehouse stays."}


def read(changes: MediaChanges, readings: Readings) -> None:
    documents = {(one.file.env, one.file.path): one.document for one in readings.read}
    empty = {file.path for file, _ in readings.empty}
    rows = [
        {"env": file.env, "source": file.path.name, "outcome": "read", "pages": len(document.pages)}
        | {"exercises": len(document.exercises), "with answers": sum(bool(one.key) for one in document.exercises)}
        if (document := documents.get((file.env, file.path)))
        else {"env": file.env, "source": file.path.name, "outcome": "failed"}
        for file in changes.pending
        if file.path not in empty
    ]
    rows += [{"env": env, "source": stem, "outcome": "removed"} for env, stem in changes.removed]
    deleted = ((env, stem) for env, found in changes.followed.items() for stem in found.deleted)
    rows += [{"env": env, "source": stem, "outcome": "deleted in its folder"} for env, stem in deleted]
    _table(
        "sources-read", "The new, changed and removed files.", sorted(rows, key=lambda row: row["outcome"] == "read")
    )


def drafted(results: Iterable[EnvResult[DraftedUnit]]) -> None:
    rows = [{"env": one.env, "chapter": unit["unit"], "by": unit["by"]} for one in results for unit in one.made]
    _table("chapters-drafted", "The chapters that got their points.", rows)


def prepared(results: Iterable[EnvResult[QuestionsPrepared]]) -> None:
    rows = [{"env": one.env, "prepared": in_words(one.made)} for one in results if one.made]
    _table("questions-prepared", "The questions for the coming lessons.", rows)


def checked(outcomes: Iterable[Outcome]) -> None:
    rows = [
        {"outcome": "passed" if one.passed else "FAILED", "severity": one.expectation.severity}
        | {"suite": one.suite.name, "expectation": one.expectation.description, "detail": one.detail}
        for one in sorted(outcomes, key=lambda one: (one.passed, one.expectation.severity))
    ]
    _table("checks", "A critical failure holds data back, and a warning does not.", rows)


def spent(calls: Iterable[ModelCalled], budget: Budget) -> None:
    rows = [
        {name.replace("_", " "): value for name, value in use._asdict().items()}
        | {"cost": "no price known" if (cost := spending.cost(use, budget)) is None else spending.dollars(cost)}
        for use in spending.added_up(calls)
    ]
    _table("model-spending", "This run's model calls, failed ones too, at the prices in the settings.", rows)


def summary(report: RunReport) -> None:
    doubts = [line for line in report.summary if line.startswith(UNDER_CHECKS)]
    done = [line for line in report.summary if line not in doubts]
    lines = {"problem": report.problems, "warning": report.warnings + doubts, "done": done}
    rows = [{"kind": kind, "what": line.strip()} for kind, some in lines.items() for line in some]
    rows.append({"kind": "done", "what": "The warehouse was published."} if report.published else _UNPUBLISHED)
    _table("summary", "How the run went.", rows)


def _table(key: str, description: str, rows: Sequence[Mapping[str, object]]) -> None:
    if rows:
        with suppress(httpx.HTTPError):  # the run's work matters more, and its records say the same
            create_table_artifact([dict(row) for row in rows[:_MOST_ROWS]], key, description)
