"""`yat forget`. Made-up words are planted, and then looked for in every byte and name under the home."""

import json
import subprocess
from pathlib import Path
from threading import Timer

import pytest
from filelock import FileLock

from tests.support.books import COLONY, EXPLANATION
from tests.support.learner import YAT
from tests.support.model_server import says
from tests.support.nights import draft_maps, fill_banks, run_jobs
from tests.support.publishing import publish
from yat.home.settings import Clock, load_settings
from yat.pipeline.run_ledger import ANY_RUN
from yat.records import kinds
from yat.records.journal import Journal
from yat.warehouse.flow_runs import lock_file

WASPS = """\
# Vexmoor wasps

## Thrandle nests

A *plorvex* is a paper cell that a wasp chews out of rotten fence posts.

The grey envelope that is wrapped around the whole comb is called the *skarnish*.
"""
WASP_WORDS = ("vexmoor", "thrandle", "plorvex", "skarnish", "fence posts", "wuzzock", "jaspers")


def found(learner, *markers):
    paths = list(learner.home.root.rglob("*"))
    names = {path: path.relative_to(learner.home.root).as_posix() for path in paths}
    content = {path: (names[path].encode() + (path.read_bytes() if path.is_file() else b"")).lower() for path in paths}
    return {(marker, names[path]) for marker in markers for path in paths if marker.encode() in content[path]}


def snapshot(learner):
    files = (path for path in learner.home.root.rglob("*") if path.is_file() and path.stat().st_size)
    return {path: path.read_bytes() for path in files}


def write(learner, data, cites=(), env="bees", lesson=None):
    journal = Journal(learner.home.tracker, Clock.of(load_settings(learner.home)), "study", lesson)
    return journal.append(data, env=env, cites=cites).id


def said(learner, text):
    return next(record["id"] for record in learner.records("learner_said") if text in record["data"]["text"])


def forget(learner, *target):
    report = learner.ok("forget", *target, "--yes", "--json").json
    assert report["erased"] and not report["warnings"] and learner.sql("FROM quarantine") == []
    return report


def test_a_lesson_goes_with_its_notes_its_facts_and_every_later_copy_of_its_words(reader, model, monkeypatch):
    monkeypatch.setenv("YAT_PROVIDER", "none")
    correction = "my uncle quibbleton always said drones mate"
    explained = ("drone", "propolis", f"{EXPLANATION} in flumwick", "all")
    first, *_ = reader.chat(*explained, "zorblat", "n", correction)
    reader.ok("notebook", "keep", "all")
    lesson = first[0]["lesson"]
    its_file = reader.lesson_file()
    page = next(reader.home.root.glob("envs/bees/notebook/*.md"))
    page.write_text(page.read_text().replace("gaps", "cracks") + "\nA line of my own.\n")
    reader.on(2).ok("notebook", "revise", "the-colony", "Males only mate; the resin keeps draughts out of the hive.")
    reader.ok("notebook", "compile")
    monkeypatch.setenv("YAT_PROVIDER", "anthropic")
    model.script = [says("Think of Quibbleton. What did he say?")]
    reader.chat("/mistakes", "/memory", "why is that so?", "/skip", "/goto Swarming", "swarm")
    evidence = said(reader, "quibbleton")
    write(reader, kinds.FactNoted(type="learning", text="Quibbleton taught it", quote="uncle", by="m"), [evidence])
    write(reader, kinds.SummaryWritten(text="Lives in Flumwick.", by="m"), [said(reader, "why is that")])
    proposal = write(reader, kinds.ProfileProposed(text="Learns by zorblat", why="", by="m"), [evidence], env=None)
    write(reader, kinds.ProfileDecided(decision="accepted"), [proposal], env=None)
    for name in ("memory/batch-replies/a.json", ".prefect/prefect.db", ".prefect/serve/server.log", "due.log"):
        reader.write(f"home/{name}", "zorblat")
    reader.write("home/memory/retros/2027-03-01.md", "zorblat")
    its_file.write_text(its_file.read_text() + '{"v":1,"data":{"text":"torn snargle')
    publish(reader)
    markers = ("zorblat", "quibbleton", "flumwick", "snargle", lesson, evidence)
    assert {marker for marker, _ in found(reader, *markers)} == set(markers)
    passed, calls = reader.point("swarm")["events"][-1], len(model.requests)

    report = forget(reader, "lesson", lesson)
    assert found(reader, *markers) == set() and len(model.requests) == calls
    assert reader.point("swarm")["events"][-1] == passed and reader.states()["propolis"] == "new"
    assert "A line of my own." in page.read_text() and "keeps draughts out" in page.read_text()
    assert [record["data"] for record in reader.records("forgotten")] == [
        {"what": "lesson", "records": report["records"]}
    ]
    notes = reader.records("note_kept")
    reader.ok("notebook")
    assert reader.records("note_kept") == notes


def test_a_source_goes_with_its_versions_points_and_talk_and_the_other_stays(reader):
    reader.chat(*COLONY, "waggle dance")
    reader.add_notes(WASPS + "\nAn older wuzzock.\n", "jaspers.md")
    reader.write("home/media/bees/jaspers.md", WASPS + "\nAn edit that was never read.\n")
    reader.add_notes(WASPS, "jaspers.md")
    explanation = "a plorvex is one chewed room and the skarnish is the coat around them"
    reader.chat("/goto Thrandle", "plorvex", "skarnish", explanation, "all")
    reader.ok("notebook", "keep", "all")
    assert list(reader.home.root.glob("envs/bees/notebook/thrandle*.md"))
    reader.on(2).chat("/mastery", "/lookup skarnish", "/learn plorvex", "wuzzock", "", "/quiz", "/stop")
    run_jobs(reader.home, fill_banks)
    write(reader, kinds.FlowFinished(flow="ingest", status="completed", summary=("jaspers.md: odd", "fine")), env=None)
    assert {marker for marker, _ in found(reader, *WASP_WORDS)} == set(WASP_WORDS)

    report = forget(reader, "source", "jaspers")
    assert found(reader, *WASP_WORDS) == set()
    assert str(reader.folder / "jaspers.md") in report["out_of_reach"][0] and (reader.folder / "jaspers.md").exists()
    assert reader.states()["drone"] == "explained" and reader.lookup("propolis")
    assert EXPLANATION in (reader.home.envs / "bees/notebook/the-colony.md").read_text()
    assert reader.records("flow_finished")[-1]["data"]["summary"] == ["[forgotten]", "fine"]
    assert reader.on(3).chat()[0].of("question") and reader.ok("lint", "--json").json == []


def test_an_env_goes_whole_but_shared_bytes_and_the_months_spending_stay(reader, model):
    reader.ok("env", "new", "hornetry")
    reader.ok("add", reader.write("jaspers.md", WASPS), reader.folder / "notes.md", "--env", "hornetry")
    reader.chat("why a wuzzock?", "/prefer wuzzock examples", env="hornetry")
    reader.on(2).chat("/memory")
    write(reader, kinds.FlowFinished(flow="ingest", status="failed", problems=("media/hornetry/x: bad",)), env=None)
    usage, own = reader.ok("usage", "--json").json, [r for r in reader.records("question_asked") if r["env"] == "bees"]

    forget(reader, "env", "hornetry")
    assert found(reader, "hornetry", *WASP_WORDS) == set()
    assert reader.ok("usage", "--json").json == usage and usage["cost"] > 0
    assert reader.records("question_asked") == own and len(list(reader.home.root.glob("media/.versions/*"))) == 1


def test_what_was_taken_back_stays_so(reader):
    def lesson_of(text, name):
        return write(reader, kinds.LearnerSaid(text=text), lesson=name)

    preference = write(reader, kinds.PreferenceStated(text="Short turns"), env=None)
    gone, stays = (lesson_of("/mnemonic drones drone on", name) for name in ("lesson-one", "lesson-two"))
    write(reader, kinds.Retracted(reason="zorblat"), [preference], env=None, lesson="lesson-one")
    write(reader, kinds.MemoryRetracted(item=f"mnemonic/{gone}"), [gone])
    line = write(reader, kinds.ProfileProposed(text="Likes zorblat", why="", by="m"), [gone, stays], env=None)
    write(reader, kinds.ProfileDecided(decision="rejected"), [line], env=None)

    forget(reader, "lesson", "lesson-one")
    assert found(reader, "zorblat", gone) == set()
    assert reader.sql("SELECT status, cites FROM profile_lines WHERE id != '" + preference + "'") == [
        ("rejected", [stays])
    ]
    assert reader.sql(f"SELECT retracted FROM records WHERE id = '{preference}'") == [(True,)]
    assert reader.sql("SELECT status FROM facts WHERE type = 'mnemonic'") == [("retracted",)]


def test_the_reply_to_a_batch_that_was_under_way_is_counted_and_not_kept(reader, model):
    reader.write("home/config.toml", "batches = true\n[budget]\nbatch_wait_minutes = 0")
    model.script, model.polls_to_end = [says("zorblat")] * 2, 100
    run_jobs(reader.home, draft_maps)
    forget(reader, "source", "notes")
    model.batches[0].polls_left = 0
    run_jobs(reader.home, draft_maps)
    assert found(reader, "zorblat") == set() and reader.ok("usage", "--json").json["output_tokens"] == 40


def test_nothing_goes_unless_it_is_agreed_and_the_home_is_free(reader):
    reader.chat("zorblat")
    (listed,) = reader.ok("forget", "lesson", "--json").json
    target, before = ("forget", "lesson", listed["lesson"]), snapshot(reader)
    assert listed["first_words"] == "zorblat"
    assert reader.ok(*target, "--dry-run", "--yes", "--json").json["records"] == listed["records"]
    unasked = reader.run(*target, stdin="y\n")
    assert unasked.code == 1 and "1 lesson, 1 question" in unasked.out and "--yes" in unasked.err
    assert "There is no subject" in reader.run("forget", "env", "..", "--yes").err
    with FileLock(lock_file(reader.home, ANY_RUN)):
        assert "nothing was erased" in reader.run(*target, "--yes").err
    assert snapshot(reader) == before
    with subprocess.Popen([YAT, "chat", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as chat:
        assert json.loads(chat.stdout.readline())["turn"] == 0
        assert "A lesson or a background job is open" in reader.run(*target, "--yes").err
        chat.communicate()
    assert found(reader, "zorblat")


@pytest.mark.parametrize("dies_at", ["map.toml", "2027-03-01/lesson-", "yat.duckdb"])
def test_if_it_is_cut_short_a_second_run_finishes_it(reader, monkeypatch, dies_at):
    reader.add_notes(WASPS, "jaspers.md")
    reader.chat("/goto Thrandle", "wuzzock")
    reader.on(2).chat("/mistakes")
    replace = Path.replace

    def dying(path, target):
        if dies_at in target.as_posix():
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", dying)
        assert reader.run("forget", "source", "jaspers", "--yes").code == 130
    assert "cut short" in reader.ok("forget", "source").err
    forget(reader, "source", "jaspers")
    assert found(reader, *WASP_WORDS) == set() and len(reader.records("forgotten")) == 1


def test_an_erasure_waits_for_an_update_of_the_charts(reader):
    update = FileLock(reader.home.warehouse.with_name(".lock"), thread_local=False)
    update.acquire()
    Timer(2, update.release).start()
    reader.ok("forget", "env", "bees", "--yes")
    assert not (reader.home.envs / "bees").exists()
