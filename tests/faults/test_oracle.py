"""The oracle goes red when yat breaks its word."""

import json

import duckdb
import pytest

from tests.faults.oracle import rows_of, stays_readable
from tests.support.publishing import publish
from yat.records.journal import Journal, new_id


def test_a_record_that_was_acknowledged_and_not_written(witness, monkeypatch):
    def drop_writes(turn):
        if turn == 3:
            patch.setattr(Journal, "_write", lambda self, line: None)

    with monkeypatch.context() as patch:
        witness.lesson(6, drop_writes)
    publish(witness.learner)
    with pytest.raises(AssertionError, match="acknowledged message is lost"):
        witness.check()


def test_a_verdict_that_counts_twice(witness):
    witness.lesson()
    again = next(record for record in witness.learner.records() if "verdict" in record["data"]) | {"id": new_id()}
    with witness.learner.lesson_file().open("a") as file:
        file.write(json.dumps(again) + "\n")
    publish(witness.learner)
    with pytest.raises(AssertionError, match="counts twice"):
        witness.check()


def test_a_warehouse_that_has_drifted_or_gone_back(witness):
    earlier = witness.home.warehouse.read_bytes()
    witness.lesson()
    publish(witness.learner)
    witness.check()
    rows = rows_of(witness.home)
    with duckdb.connect(witness.home.warehouse) as connection:
        connection.execute("UPDATE lessons SET correct = correct + 1")
    with pytest.raises(AssertionError, match="differs from a rebuild"):
        witness.check()
    witness.home.warehouse.write_bytes(earlier)
    with pytest.raises(AssertionError, match="has lost records"):
        stays_readable(witness.home, rows)
