"""Operations: what the background jobs did, the checks and the evals, and what the models cost."""

from collections import defaultdict
from datetime import UTC, datetime
from functools import partial

from starlette.responses import Response

from yat.errors import YatError
from yat.home.settings import load_settings
from yat.rules import spending
from yat.rules.evals.agreement import MIN_KAPPA
from yat.rules.knowledge_base import may_be_stale
from yat.rules.spending import TOKENS, ModelUsage
from yat.tutor.views.questions import when
from yat.warehouse.flow_runs import NIGHTLY, STAGES, latest_runs
from yat.web.addresses import url
from yat.web.routes import Routes
from yat.web.scheduled_runs import FLOW_TITLES, RUN, run_flow
from yat.web.screens import jobs
from yat.web.visit import Row, Visit

routes = Routes()
_CHECKS = """FROM check_results WHERE run = (SELECT max(run) FROM check_results)
    ORDER BY passed, severity, suite DESC, expectation"""
_CALIBRATIONS = """FROM judge_calibrations
    QUALIFY row_number() OVER (PARTITION BY model, rubric_version, dimension ORDER BY record_id DESC) = 1
    ORDER BY calibrated_at DESC, dimension LIMIT 40"""


@routes.get("/operations")
def operations(visit: Visit) -> Response:
    state, zone = visit.learner.state, visit.site.clock.zone

    def moment(utc: datetime) -> str:
        local = utc.replace(tzinfo=UTC).astimezone(zone)
        return f"{when(local.date(), visit.site.clock.now().astimezone(zone).date())} at {local:%H:%M}"

    bad = {(row["file"], row["line"], row["reason"]) for row in visit.rows("FROM quarantine")}
    return visit.page(
        "operations.html",
        update=jobs.keep_up_to_date(visit),
        state=state,
        moment=moment,
        flows=FLOW_TITLES,
        running=visit.site.jobs.running(RUN),
        runs=_runs(visit),
        checks=visit.rows(_CHECKS),
        bad_lines=sorted({*bad, *(line[:3] for line in state.newly_bad)}),
        evals=visit.rows("FROM eval_quality ORDER BY graded_at DESC LIMIT 12"),
        calibrations=visit.rows(_CALIBRATIONS),
        min_kappa=MIN_KAPPA,
        months=_months(visit),
        knowledge_bases=_knowledge_bases(visit),
    )


def _runs(visit: Visit) -> list[Row]:
    """The latest first, a night with its stages as its steps."""
    latest = {run.id: run for run in latest_runs(visit.home, visit.warehouse, tail=visit.learner.state.tail).values()}
    rows = {row["run"]: row for row in visit.rows("FROM flow_runs ORDER BY started_at DESC, run DESC LIMIT 60")}
    for run in latest.values():  # the records know a run that is going, or was killed, before the warehouse does
        unpublished = {"flow": run.flow, "started_at": run.started_at.replace(tzinfo=None), "finished_at": None}
        rows[run.id] = rows.get(run.id, unpublished | {"summary": []}) | {
            "status": run.status,
            "problems": run.problems,
        }
    runs: list[Row] = []
    for _, row in sorted(rows.items(), key=lambda pair: (pair[1]["started_at"], pair[0])):
        row |= {"steps": [], "seconds": row["finished_at"] and (row["finished_at"] - row["started_at"]).total_seconds()}
        night = runs[-1] if runs and runs[-1]["flow"] == NIGHTLY and row["flow"] in STAGES else None
        is_step = night and row["started_at"] <= (night["finished_at"] or row["started_at"])
        is_step = night and is_step and row["flow"] not in (step["flow"] for step in night["steps"])
        (night["steps"] if night and is_step else runs).append(row)
    for row in runs:  # a night's report repeats those of its steps, and the checks have a card of their own
        row["summary"] = [line for line in row["summary"] or () if not line.startswith(" ")]
        told = {line for step in row["steps"] for kind in ("summary", "problems") for line in step[kind] or ()}
        row |= {kind: [line for line in row[kind] or () if line not in told] for kind in ("summary", "problems")}
    return runs[::-1][:10]


def _months(visit: Visit) -> list[Row]:
    budget, months = load_settings(visit.home).budget, defaultdict(list)
    for row in visit.rows("FROM model_usage ORDER BY month DESC"):
        months[row.pop("month")].append(ModelUsage(**row))
    return [
        {name: sum(getattr(use, name) for use in uses) for name in ("calls", *TOKENS)}
        | {"month": month, "cost": spending.dollars(spending.spent(uses, budget))}
        | {"is_unpriced": bool(spending.unpriced(uses, budget))}
        for month, uses in list(months.items())[:12]
    ]


def _knowledge_bases(visit: Visit) -> list[Row]:
    rows = []
    for env, progress in visit.learner.state.envs.items():
        if kb := progress.kb:
            media = {stem: source.sha256 for stem, source in progress.course.sources.items()}
            is_stale = not kb.synced_at or may_be_stale(kb, progress.notebook.kept, media)
            held = sum(not source.left_out for source in kb.sources)
            rows.append({"env": env, "held": held, "synced_at": kb.synced_at, "is_stale": is_stale})
    return rows


@routes.post("/operations")
def start_run(visit: Visit) -> Response:
    if (flow := visit.given("flow")) not in FLOW_TITLES:
        raise YatError("There is no such run.")

    going = next((job for job in visit.site.jobs.running(RUN) if job.title == FLOW_TITLES[flow]), None)
    return visit.go(
        url("jobs", (going or visit.site.jobs.start(RUN, FLOW_TITLES[flow], partial(run_flow, visit.site, flow))).id)
    )
