"""The Operations page: what the flows did, and what the models cost. It covers the whole home."""

from collections import defaultdict

import streamlit as st

from yat.home.settings import load_settings
from yat.rules import spending
from yat.rules.evals.agreement import MIN_KAPPA
from yat.rules.knowledge_base import may_be_stale
from yat.rules.spending import TOKENS, ModelUsage, dollars
from yat.text.tokens import counted, shorten
from yat.warehouse.flow_runs import latest_runs
from yat.web import freshness
from yat.web.display import charts, markup, parts, theme
from yat.web.display.markup import Html, tag
from yat.web.page_context import PageContext, Row

_BAD_LINES, _VERSIONS, _MONTHS = 20, 12, 12


def draw(visit: PageContext) -> None:
    parts.title("Operations")
    freshness.draw(visit)
    _runs(visit)
    with st.grid(2, min_column_width=400):
        for part in (_checks, _quarantine, _evals, _calibration, _usage, _knowledge_bases):
            part(visit)


def _verdict(words: str, *, is_good: bool) -> Html:
    return parts.mark(words, "recalled" if is_good else "attention")


def _runs(visit: PageContext) -> None:
    with parts.section("Background jobs"):
        latest = {run.id: run for run in latest_runs(visit.site.home, visit.learner.warehouse).values()}
        rows = visit.rows("FROM flow_runs ORDER BY started_at DESC, run DESC LIMIT 100")
        known = {row["run"] for row in rows}
        # The ledger knows a run that is going, or was killed, before the warehouse does.
        rows += [
            {"run": run.id, "flow": run.flow, "started_at": run.started_at.replace(tzinfo=None), "summary": []}
            for run in latest.values()
            if run.id not in known
        ]
        rows = [
            row | {"status": run.status, "problems": run.problems} if (run := latest.get(row["run"])) else row
            for row in sorted(rows, key=lambda row: (row["started_at"], row["run"]), reverse=True)
        ]
        if not rows:
            parts.empty(
                "No background job has run yet.",
                "`yat run nightly` runs them now, and `yat schedule` sets up each night.",
            )
            return
        if not (len(rows) > len(latest) and st.toggle("Show earlier runs")):
            rows = [row for row in rows if row["run"] in latest]
        parts.show(tag("ul.items.runs", *(_run(visit, row) for row in rows)))


def _run(visit: PageContext, row: Row) -> Html:
    colour = {"completed": "recalled", "running": "introduced"}.get(row["status"], "attention")
    report = markup.sentence(shorten(" · ".join(row["problems"] or row["summary"] or ()), 400))
    started = tag("span", parts.moment_of(row["started_at"], visit.learner.clock))
    return tag("li", tag("strong", row["flow"]), parts.mark(row["status"], colour), started, tag("p.quiet", report))


def _checks(visit: PageContext) -> None:
    with parts.section("Data checks", "A job updates your data only if all of its checks pass."):
        rows = visit.rows("FROM data_checks ORDER BY passed, suite DESC, rule")
        if not rows:
            parts.empty("None has run yet.", "`yat run nightly` runs them.")
            return
        parts.table(
            [[row["rule"], _verdict("passed" if row["passed"] else "failed", is_good=row["passed"])] for row in rows]
        )
        parts.quiet(f"Last run {parts.moment_of(max(row['checked_at'] for row in rows), visit.learner.clock)}.")


def _quarantine(visit: PageContext) -> None:
    with parts.section("Unreadable lines", "Lines of `tracker/` that could not be read. They stay in their files."):
        rows = [(row["file"], row["line"], row["reason"]) for row in visit.rows("FROM quarantine")]
        rows = sorted({*rows, *(line[:3] for line in visit.learner.state.newly_bad)})
        if not rows:
            parts.show(_verdict("None", is_good=True))
            return
        parts.table(rows[:_BAD_LINES], ["File", "Line", "Reason"])
        if len(rows) > _BAD_LINES:
            parts.quiet(f"And {len(rows) - _BAD_LINES:,} more. `yat sql 'FROM quarantine'` lists them.")


def _evals(visit: PageContext) -> None:
    with parts.section("Eval scores by prompt version", "Of the golden cases that ran. The latest version is first."):
        rows = visit.rows(f"FROM eval_quality ORDER BY graded_at DESC LIMIT {_VERSIONS}")
        if not rows:
            parts.empty("No run is recorded.", "`yat run evals` grades the golden cases.")
            return
        bars = [
            {
                "label": f"{row['prompt_version'][:8]}, {row['model'] or 'no model'}",
                "value": row["pass_rate"] or 0,
                "figure": f"{row['passed']} of {row['passed'] + row['failed']}",
                "colour": theme.ATTENTION if row["failed"] else theme.RIGHT,
            }
            for row in rows
        ]
        charts.show(charts.bars(bars, most=1), "The share of golden cases passed, by prompt version")
        parts.table(
            [
                [bar["label"], parts.day_of(row["graded_at"].date()), row["not_run"], row["ungraded"], _judged(row)]
                for bar, row in zip(bars, rows, strict=True)
            ],
            ["Version", "Graded", "Not run", "Unscored", "Judge"],
        )


def _judged(row: Row) -> str:
    return (
        "none"
        if row["judge_score"] is None
        else f"{row['judge_score']:.2f}" + ", uncalibrated" * (not row["calibrated"])
    )


def _calibration(visit: PageContext) -> None:
    with parts.section("Calibration", f"The judge counts only where it agrees with the labels, at kappa {MIN_KAPPA}."):
        query = """FROM judge_calibrations
                   QUALIFY row_number() OVER (PARTITION BY model, rubric_version, dimension ORDER BY record_id DESC) = 1
                   ORDER BY calibrated_at DESC, dimension LIMIT 40"""
        rows = [
            [
                markup.join([row["dimension"], tag("p.record", f"{row['model']}, rubric {row['rubric_version'][:8]}")]),
                _kappa(row),
                f"{row['n']} by {row['labelled_by']}",
                _verdict("passed" if row["passed"] else "rejected", is_good=row["passed"]),
            ]
            for row in visit.rows(query)
        ]
        if rows:
            parts.table(rows, ["Dimension", "Kappa", "Labels", ""])
        else:
            parts.empty("The judge is uncalibrated.", "With a model, run `yat evals calibrate --labels FILE`.")


def _kappa(row: Row) -> str:
    if row["kappa"] is None:
        return "undefined"
    return f"{row['kappa']:.2f}" + (
        "" if row["kappa_low"] is None else f" ({row['kappa_low']:.2f} to {row['kappa_high']:.2f})"
    )


def _usage(visit: PageContext) -> None:
    with parts.section("Tokens and cost", "At the prices in your settings. `yat usage` has each purpose."):
        budget, months = load_settings(visit.site.home).budget, defaultdict(list)
        for row in visit.rows("FROM model_usage ORDER BY month DESC"):
            months[row.pop("month")].append(ModelUsage(**row))
        if not months:
            parts.empty("No model has been called.", "Lessons with no model cost nothing.")
            return
        rows = [
            [
                tag("span.together", f"{month:%b %Y}"),
                *(f"{sum(getattr(use, name) for use in uses):,}" for name in ("calls", *TOKENS[:2])),
                f"{sum(getattr(use, name) for use in uses for name in TOKENS[2:]):,}",
                dollars(spending.spent(uses, budget)) + " and unpriced" * bool(spending.unpriced(uses, budget)),
            ]
            for month, uses in list(months.items())[:_MONTHS]
        ]
        parts.table(rows, ["Month", "Calls", "In", "Out", "Cached", "Cost"])
        if budget.monthly_cap is not None:
            parts.quiet(f"The monthly cap is {dollars(budget.monthly_cap)}.")


def _knowledge_bases(visit: PageContext) -> None:
    with parts.section("Knowledge bases", "What DeepTutor holds of each subject that you connected."):
        rows = []
        for env, progress in visit.learner.state.envs.items():
            if kb := progress.kb:
                media = {stem: source.sha256 for stem, source in progress.course.sources.items()}
                is_stale = not kb.synced_at or may_be_stale(kb, progress.notebook.kept, media)
                left_out = sum(bool(source.left_out) for source in kb.sources)
                held = counted(len(kb.sources) - left_out, "source") + f", {left_out} left out" * bool(left_out)
                synced = parts.moment_of(kb.synced_at, visit.learner.clock) if kb.synced_at else "never"
                rows.append(
                    [
                        env,
                        held,
                        synced,
                        _verdict("may not be up to date" if is_stale else "up to date", is_good=not is_stale),
                    ]
                )
        if rows:
            parts.table(rows, ["Env", "Holds", "Synced", ""])
            parts.quiet("`yat kb status` compares every file, and `yat kb refresh` updates one.")
        else:
            parts.empty("No subject is connected.", "With DeepTutor installed, `yat kb connect` connects one.")
