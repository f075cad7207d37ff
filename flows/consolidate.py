"""Drafts the coming points, reads new lessons for facts, and folds the new records into the warehouse."""

from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from yat.home.paths import Home
from yat.memory.consolidate import extract_facts, publish_records
from yat.memory.ledger import Report, recorded_run
from yat.memory.preparation import draft_maps

_draft = task(cache_policy=NO_CACHE)(draft_maps)
_extract = task(cache_policy=NO_CACHE)(extract_facts)
_publish = task(cache_policy=NO_CACHE)(publish_records)


@flow(name="consolidate")
def consolidate(home: Path, post: bool = True) -> Report:
    with recorded_run(Home(home), "consolidate", post=post) as run:
        _draft(run)
        _extract(run)
        _publish(run)
    return run.report.or_raise()
