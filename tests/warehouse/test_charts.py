"""The views that the dashboard draws agree with what the engine says of the same records."""

from collections import Counter

import duckdb
import pytest

from tests.support.books import COLONY
from tests.support.model_server import says
from tests.support.publishing import publish
from tests.support.shared_setup import shared_setup
from yat.pipeline.nightly import run_nightly
from yat.warehouse.checks.suites import all_suites


@pytest.fixture
@shared_setup
def veteran(reader, terms_asked_one_way):
    """Three gates on the 1st; on the 2nd one review passed and one missed; on the 9th a hint, then a pass."""
    reader.chat(*COLONY)
    reader.on(2).chat("drone", "wasp")
    publish(reader)
    reader.on(9).chat("/hint", "propolis", "/skip", "drone")
    publish(reader)


def test_point_states_and_their_daily_counts_replay_the_map(veteran):
    for day in ("2027-03-01", "2027-03-02", "2027-03-09"):
        then = veteran.ok("mastery", "--as-of", day, "--json").json["points"]
        expected = {point["point"]: point["state"] for point in then if point["state"] != "new"}
        held = f"since <= '{day}' AND coalesce(until > '{day}', true)"
        assert dict(veteran.sql(f"SELECT point, state FROM point_states WHERE {held}")) == expected
        counts = Counter(expected.values())
        latest = f"SELECT introduced, explained, recalled FROM mastery_by_day WHERE day <= '{day}' ORDER BY day DESC"
        assert veteran.sql(latest)[0] == (counts["introduced"], counts["explained"], counts["recalled"])
    assert counts["recalled"] == 1


def test_causes_and_days_agree_with_the_stats_and_follow_a_dispute(veteran):
    def causes():
        (stats,) = veteran.ok("stats", "--json").json["envs"]
        assert veteran.sql("SELECT sum(lessons), sum(unaided), sum(helped), sum(missed) FROM lesson_days") == [
            (stats["lessons"], stats["unaided"], stats["helped"], stats["missed"])
        ]
        assert dict(veteran.sql("SELECT cause, sum(attempts) FROM failure_causes GROUP BY ALL")) == stats["causes"]
        return stats["causes"]

    assert causes() == {"forgot": 1, "helped": 1}
    veteran.chat("/dispute 1")
    publish(veteran)
    assert causes() == {"helped": 1}


def test_recall_is_counted_by_the_gap_before_each_review(veteran):
    assert veteran.sql("SELECT from_days, to_days, reviews, correct, rate FROM recall_by_interval ORDER BY 1") == [
        (1, 2, 2, 1, 0.5),
        (6, 10, 1, 1, 1.0),
    ]


def test_the_load_and_the_prerequisites_are_those_of_the_map(veteran):
    veteran.ok("mastery", "suspend", "drone")
    publish(veteran)
    points = veteran.ok("mastery", "--json").json["points"]
    due = Counter(point["next_review"] for point in points if point["next_review"] and not point["suspended"])
    assert dict(veteran.sql("SELECT day, reviews FROM review_load")) == due != {}
    required = {(point["point"], name) for point in points for name in point["requires"]}
    assert set(veteran.sql("SELECT point, requires FROM prerequisites")) == required != set()


def test_only_a_sub_task_that_needed_help_is_stuck(builder):
    builder.chat("/hint", "/hint", "/hint")
    publish(builder)
    assert builder.sql("SELECT title, status FROM subtasks ORDER BY seq") == [
        ("Build the API", "current"),
        ("Take payments", "open"),
    ]
    assert builder.sql("SELECT number, interventions, harder_than_planned FROM stuck_subtasks") == [("1.1", 3, True)]


def test_usage_adds_up_a_months_calls(reader, model):
    model.script = [says("What do you notice?"), says("And then?")]
    reader.chat("why is that so?", "why is that so, then?")
    publish(reader)
    query = "SELECT month, calls, input_tokens, output_tokens FROM model_usage WHERE purpose = 'chat'"
    assert reader.sql(query) == [("2027-03-01", 2, 200, 40)]


def test_each_data_check_shows_its_latest_outcome(reader):
    def failed_after_a_run():
        run_nightly(reader.home)
        outcomes = reader.sql("SELECT rule, passed FROM data_checks")
        assert len(outcomes) == sum(len(suite.expectations) for suite in all_suites())
        return [rule for rule, passed in outcomes if not passed]

    assert failed_after_a_run() == []
    reader.write("home/tracker/2027-03-01/lesson-torn.jsonl", "not json\n")
    assert failed_after_a_run() == ["every line of the journal can be read"]


def test_parquet_holds_every_table_and_view_for_any_client(veteran, monkeypatch):
    monkeypatch.chdir(veteran.folder)
    written = veteran.ok("export", "--parquet", "--json").json
    names = [name for (name,) in veteran.sql("SHOW TABLES")]
    assert sorted(written["files"]) == sorted(f"{name}.parquet" for name in names)
    with duckdb.connect(veteran.home.warehouse, read_only=True) as client:
        for name in names:
            exported = duckdb.execute("FROM read_parquet(?) ORDER BY ALL", [f"{written['folder']}/{name}.parquet"])
            assert exported.fetchall() == client.execute(f"FROM {name} ORDER BY ALL").fetchall()
    assert (veteran.folder / "yat-parquet" / "records.parquet").stat().st_mode & 0o077 == 0


def test_parquet_replaces_nothing_unasked(reader):
    folder = reader.folder / "it's out"
    reader.ok("export", "--parquet", folder)
    assert "--force" in reader.run("export", "--parquet", folder).err
    reader.ok("export", "--parquet", folder, "--force")
    assert "is a file" in reader.run("export", "--parquet", reader.folder / "notes.md").err
    assert reader.run("export").code == 2
    reader.home.warehouse.unlink()
    assert "yat run nightly" in reader.run("export", "--parquet", folder, "--force").err
