"""Runs a flow's drafting job under the learner's `drafting` setting, with an estimate before a subject's first."""

import logging
from collections.abc import Callable, Iterable
from typing import TypeVar

from yat.home.settings import load_settings
from yat.pipeline.model_jobs import in_each_env
from yat.pipeline.run_ledger import Run
from yat.study.drafting.estimate import first_estimate
from yat.study.study import Study

Made = TypeVar("Made")


def draft_in_each_env(run: Run, job: Callable[[Study], Iterable[Made]]) -> list[Made]:
    settings = load_settings(run.home)

    def as_allowed(study: Study) -> Iterable[Made]:
        if settings.drafting == "manual":
            study.client = None
        if estimate := first_estimate(study, settings):
            line = f"{study.env.name}: {estimate}"
            logging.getLogger(__name__).warning(line)  # the report is printed only when the run has paid
            run.report.summary.append(line)
        return job(study)

    return in_each_env(run, as_allowed)
