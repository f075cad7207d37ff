"""Brings each connected env's knowledge base in DeepTutor up to date."""

from pathlib import Path

from prefect import flow

from yat.pipeline.run_ledger import Report

from .runtime.stages import run_as_tasks


@flow(name="knowledge_base")
def knowledge_base(home: Path, post: bool = True) -> Report:
    return run_as_tasks(home, "knowledge_base", post=post)
