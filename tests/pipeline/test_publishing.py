"""A night works on a copy of the warehouse, and publishes once."""

import pytest

from tests.support.books import NOTES
from yat.pipeline import nightly
from yat.pipeline.nightly import run_nightly
from yat.warehouse import publish

HONEY = "# Honey\n\n**Nectar** is the sweet liquid that bees make honey from.\n"


@pytest.fixture
def publishes(monkeypatch):
    done, put_in_place = [], publish._put_in_place
    monkeypatch.setattr(publish, "_put_in_place", lambda *paths: done.append(put_in_place(*paths)))
    return done


def before_the_publish(monkeypatch, act):
    as_usual = nightly.publish

    def delayed(*arguments):
        act()
        as_usual(*arguments)

    monkeypatch.setattr(nightly, "publish", delayed)


def stems(learner):
    return [stem for (stem,) in learner.sql("SELECT stem FROM sources ORDER BY ALL")]


@pytest.mark.parametrize("has_warehouse", [True, False])
def test_one_publish_holds_a_new_book_its_questions_the_lesson_and_the_run(reader, publishes, has_warehouse):
    reader.chat("wasp")
    reader.write("home/media/bees/honey.md", HONEY)
    if not has_warehouse:
        reader.home.warehouse.unlink()
    assert run_nightly(reader.home).published and len(publishes) == 1
    assert reader.sql("SELECT DISTINCT location FROM question_bank WHERE point = 'nectar'") == [("honey:s1",)]
    assert reader.sql("SELECT answer FROM attempts") == [("wasp",)]
    assert reader.sql("SELECT DISTINCT status FROM flow_runs") == [("completed",)]
    assert reader.sql("SELECT count(*) FROM records") == [(len(reader.records()),)]
    assert [path.name for path in reader.home.warehouse.parent.glob("[!.]*")] == ["yat.duckdb"]


def test_what_the_learner_adds_and_removes_during_a_night_stays_so(reader, monkeypatch):
    reader.add_notes("# Wax\n\nIt melts.\n", "wax.md")
    (reader.home.media("bees") / "wax.md").unlink()
    reader.write("home/media/bees/honey.md", HONEY)

    def meanwhile():
        assert "honey" not in stems(reader)
        reader.add_notes("# Wax\n\nIt melts.\n", "wax.md")
        reader.add_notes("# Smoke\n\nIt calms them.\n", "smoke.md")
        reader.ok("sources", "remove", "notes", "--env", "bees")

    before_the_publish(monkeypatch, meanwhile)
    assert run_nightly(reader.home).problems == []
    assert stems(reader) == ["honey", "smoke", "wax"] and reader.lookup("nectar") == ["honey:s1"]


def test_a_lesson_during_a_night_that_reads_an_edit_loses_no_point(reader, monkeypatch):
    reader.chat("drone")
    run_nightly(reader.home)
    (reader.home.media("bees") / "notes.md").write_text(NOTES + HONEY)
    drafted = set()

    def meanwhile():
        drafted.update(reader.states())
        reader.chat("propolis", "/learn nectar")

    before_the_publish(monkeypatch, meanwhile)
    assert run_nightly(reader.home).problems == []
    states = dict(reader.sql("SELECT point, state FROM points"))
    assert states == reader.states() and states["drone"] == states["propolis"] == "explained"
    assert "nectar" in drafted and drafted == states.keys()


def test_a_run_whose_publish_fails_at_the_last_has_failed(reader, monkeypatch):
    put_in_place = publish._put_in_place

    def full_once(*paths):
        monkeypatch.setattr(publish, "_put_in_place", put_in_place)
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(publish, "_put_in_place", full_once)
    report = run_nightly(reader.home)
    assert not report.published and "No space left" in report.problems[0]
    assert reader.sql("SELECT status FROM flow_runs WHERE flow = 'nightly'") == [("failed",)]
    assert "No space left" in reader.chat()[0].of("warning")
