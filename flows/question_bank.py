"""Prepares the questions of the coming lessons, and publishes them."""

from pathlib import Path

from prefect import flow

from yat.pipeline.run_ledger import Report

from .runtime.stages import run_as_tasks


@flow(name="question_bank")
def question_bank(home: Path, post: bool = True) -> Report:
    return run_as_tasks(home, "question_bank", post=post)
