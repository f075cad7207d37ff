"""Drafts the coming points, reads new lessons for facts, and folds the new records into the warehouse."""

from pathlib import Path

from prefect import flow

from yat.pipeline.run_ledger import Report

from .runtime.stages import run_as_tasks


@flow(name="consolidate")
def consolidate(home: Path, post: bool = True) -> Report:
    return run_as_tasks(home, "consolidate", post=post)
