import json
import math

import pytest

from yat.evals.lookup import baseline
from yat.evals.lookup.scoring import ndcg

ROWS = [{"query": "wax", "relevant": ["p2"]}, {"query": "zebra stripes", "relevant": ["p1"], "note": "mine"}]


def query_set(learner, *rows, source="sets/hive.txt"):
    learner.write(source, "The queen lays eggs.\fWorkers make wax.\fDrones mate.")
    lines = [row if isinstance(row, str) else json.dumps(row) for row in rows]
    return learner.write("sets/hive.queries.jsonl", "\n".join(lines)).parent


def test_ndcg_discounts_by_rank_and_stops_at_ten():
    assert ndcg(["p1", "p2"], ["p2", "p1", "p1"]) == 1
    assert ndcg(["p9", "p8", "p1"], ["p1", "p2"]) == pytest.approx(0.5 / (1 + 1 / math.log2(3)))
    assert ndcg([f"p{number}" for number in range(1, 12)], ["p11"]) == 0


def test_a_set_is_scored_beside_bm25s_and_leaves_the_home_alone(learner):
    pytest.importorskip("bm25s")
    (result,) = learner.ok("evals", "lookup", query_set(learner, *ROWS, source="media/hive.md"), "--json").json
    assert (result["name"], result["queries"], result["yat"]["ndcg"]) == ("hive", 2, 0.5)
    assert result["bm25s"]["ndcg"] >= 0.5
    assert not learner.home.warehouse.exists()


def test_without_bm25s_it_says_how_to_get_it_and_the_folder_defaults_to_this_one(learner, monkeypatch):
    monkeypatch.setattr(baseline, "is_installed", lambda: False)
    monkeypatch.chdir(query_set(learner, *ROWS))
    outcome = learner.ok("evals", "lookup")
    assert "pip install bm25s" in outcome.err
    assert outcome.out.splitlines()[-1].split()[:4] == ["hive", "2", "0.500", "-"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{", "hive.queries.jsonl, line 2 is not valid JSON"),
        ({"query": "wax"}, "hive.queries.jsonl, line 2"),
        ({"query": "wax", "relevant": []}, "hive.queries.jsonl, line 2"),
        ({"query": "wax", "relevant": ["14"]}, "such as p14"),
        ({"query": "wax", "relevant": ["p9"]}, "runs from p1 to p3"),
    ],
)
def test_a_bad_row_is_named(learner, row, cause):
    outcome = learner.run("evals", "lookup", query_set(learner, ROWS[0], row))
    assert outcome.code == 1 and cause in outcome.err


def test_a_missing_folder_set_or_source_is_named(learner):
    folder = query_set(learner, *ROWS, source="sets/other.txt")
    for path, cause in [(folder / "no", "not a folder"), (folder.parent, "no query set"), (folder, "has no source")]:
        outcome = learner.run("evals", "lookup", path)
        assert outcome.code == 1 and cause in outcome.err
