"""Looks back on the lessons since the last retro, proposes what could be better, and publishes."""

from collections.abc import Callable
from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from yat.cli.app import lint_harness
from yat.home.harness.prompts import use_harness_of
from yat.home.paths import Home
from yat.pipeline.run_ledger import Run, RunReport, recorded_run
from yat.retro.profile_proposals import propose_profile
from yat.retro.reflector import draft_proposals
from yat.retro.report import hold_retro, publish_retro, run_stages


def reflect(run: Run) -> None:
    draft_proposals(run, lint_harness)


# The profile comes first, so that the report can list what it proposes.
_STAGES: list[Callable[[Run], None]] = [
    task(cache_policy=NO_CACHE)(stage) for stage in (propose_profile, hold_retro, reflect, publish_retro)
]


@flow(name="retro")
def retro(home: Path, post: bool = True) -> RunReport:
    use_harness_of(Home(home))
    with recorded_run(Home(home), "retro", post=post) as run:
        run_stages(run, _STAGES)
    return run.report.or_raise()
