"""Facts, gaps and summaries: what rules keep, what a model may add, and how the learner audits both."""

import json

import pytest

from tests.support.books import COLONY, EXPLANATION, NOTES
from tests.support.model_server import Fails, says
from tests.support.nights import consolidate, draft_maps, extract_facts, fill_banks, rows_of, run_jobs

BELIEF = "so is it true that drones sting anyone who opens the hive?"
CHANGED = "what I had wrong is that drones cannot sting at all, right?"


def memory(learner, *arguments, env="bees"):
    return learner.ok("memory", *arguments, "--env", env, "--json").json


def facts(learner, kind):
    return [(fact["text"], fact["status"]) for fact in memory(learner, "all")["facts"] if fact["type"] == kind]


def digest(*found, summary=""):
    return says(json.dumps({"facts": found, "summary": summary}))


def belief(**changes):
    return {"type": "mistake", "text": "Thinks that drones sting.", "message": 1, "quote": "drones sting"} | changes


def test_rules_keep_explanations_corrections_mnemonics_and_mastery_in_the_learners_words(reader):
    reader.chat(*COLONY, "samba", "n", "it is the waggle that shows the way", "/mnemonic a swarm is warm with bees")
    assert facts(reader, "concept") == [(EXPLANATION, "active")]
    assert facts(reader, "learning") == [("it is the waggle that shows the way", "active")]
    assert facts(reader, "mnemonic") == [("a swarm is warm with bees", "active")]
    report = memory(reader)
    assert "gate of 3 points" in report["summary"]["text"]
    ((gap),) = report["gaps"]
    assert "samba" in gap["text"] and gap["evidence"][0]["day"] == "2027-03-01"
    assert all(fact["evidence"] and fact["evidence"][0]["words"] for fact in report["facts"])
    consolidate(reader)
    unfounded = """SELECT id FROM facts WHERE NOT EXISTS
                   (FROM records WHERE list_contains(facts.cites, records.id) AND actor = 'learner')"""
    assert reader.sql(unfounded) == [] and reader.sql("SELECT count(*) FROM facts") == [(len(report["facts"]),)]


@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_repeat_merges_and_a_later_miss_or_correction_supersedes(reader):
    reader.chat("drone", "/mnemonic drones drone on", "/mnemonic Drones drone on!")
    reader.on(2).chat("drone")
    reader.on(6).chat("wasp", "males are the drones")
    reader.on(7).chat("wasp", "a wasp is no bee at all")
    (mnemonic,) = [fact for fact in memory(reader)["facts"] if fact["type"] == "mnemonic"]
    assert len(mnemonic["cites"]) == 2
    assert [status for _, status in facts(reader, "mastery")] == ["active", "superseded"]
    assert facts(reader, "learning") == [("males are the drones", "superseded"), ("a wasp is no bee at all", "active")]


def test_closing_a_lesson_updates_memory_at_once_and_the_night_pays_nothing(reader, model):
    model.script = [says("What has it instead?"), digest(belief(), summary="Unsure which bees sting.")]
    reader.chat(BELIEF)
    report = memory(reader)
    assert report["summary"]["text"] == "Unsure which bees sting."
    assert [(gap["text"], gap["evidence"][0]["words"]) for gap in report["gaps"]] == [
        ("Thinks that drones sting.", BELIEF)
    ]
    consolidate(reader)
    before = rows_of(reader)
    reader.home.warehouse.unlink()
    reader.ok("add", reader.folder / "notes.md")
    consolidate(reader)
    assert rows_of(reader) == before and before["gaps"] and len(model.requests) == 2


@pytest.mark.parametrize("failure", [[Fails(529)], [says("no JSON"), says("none")]])
def test_a_failed_extraction_takes_nothing_down_and_is_retried_that_night(reader, model, failure):
    model.script = [says("Why?"), *failure, digest(belief())]
    outcome = reader.ok("chat", "--json", stdin=BELIEF)
    assert "nightly run reads it" in outcome.err and reader.records("lesson_closed")
    assert consolidate(reader).summary[0] == "memory: 1 fact from 1 lesson"
    calls = len(model.requests)
    consolidate(reader)
    assert len(model.requests) == calls and len(facts(reader, "mistake")) == 1


def test_a_night_whose_model_is_down_still_publishes_and_one_whose_model_talks_nonsense_gives_up(reader, model):
    model.script = [says("Why?"), Fails(400), Fails(400)]
    reader.chat(BELIEF)
    report = consolidate(reader)
    assert not report.problems and "waits" in report.warnings[0] and reader.sql("FROM lessons")
    assert "passed over" in consolidate(reader).warnings[0]
    calls = len(model.requests)
    assert consolidate(reader).warnings == [] and len(model.requests) == calls


@pytest.mark.parametrize(
    "fault",
    [
        {"quote": "drones are harmless"},
        {"message": 7},
        {"text": "Prefers tea to coffee."},
        {"text": "Is careless about drones."},
        {"supersedes": "nobody"},
    ],
)
def test_a_fact_that_the_learners_words_do_not_bear_out_is_dropped(reader, model, fault):
    model.script = [says("Why?"), digest(belief(**fault), belief(text="Expects drones to sting."))]
    reader.chat(BELIEF)
    assert facts(reader, "mistake") == [("Expects drones to sting.", "open")]


def test_words_copied_from_the_tutor_are_no_evidence(reader, model):
    echo = "Think about which members of the colony ever need to defend its entrance?"
    model.script = [says(echo)]
    reader.chat("why?", echo)
    assert len(model.requests) == 2 and reader.records("lesson_digested")


def test_a_models_duplicate_merges_and_its_contradiction_supersedes(reader, model):
    model.script = [says("Why?"), digest(belief())]
    reader.chat(BELIEF)
    name = memory(reader)["gaps"][0]["handle"]
    model.script = [says("Why?"), digest(belief(text="Believes drones attack.", same_as=name))]
    reader.on(2).chat(BELIEF)
    learned = belief(type="learning", text="Drones cannot sting.", quote="drones cannot sting", supersedes=name)
    model.script = [says("Yes."), digest(learned)]
    reader.on(3).chat(CHANGED)
    consolidate(reader)
    assert reader.sql("SELECT type, status, len(cites) FROM facts ORDER BY 1") == [
        ("learning", "active", 1),
        ("mistake", "superseded", 2),
    ]
    assert reader.sql("SELECT count(*) FROM edges WHERE relation = 'supersedes'") == [(1,)]
    assert reader.sql("FROM gaps") == []


def test_a_retracted_item_leaves_the_models_context_and_does_not_come_back(reader, model):
    model.script = [says("Why?"), digest(belief(), summary="Thinks drones sting."), says("Hm."), says("Why?")]
    reader.chat(BELIEF)
    reader.chat("why?")
    assert "gap: Thinks that drones sting." in model.requests[-1]["system"][0]["text"]
    reader.ok("memory", "retract", memory(reader)["gaps"][0]["handle"])
    model.script = [says("Why?"), digest(belief())]
    reader.chat(BELIEF)
    assert "drones sting" not in model.requests[-2]["system"][0]["text"]
    assert facts(reader, "mistake") == [("Thinks that drones sting.", "retracted")]


def test_a_rules_summary_and_gap_can_be_retracted_too(reader):
    reader.chat("drone", "wax")
    for item in (*memory(reader)["gaps"], memory(reader)["summary"]):
        assert memory(reader, "retract", item["handle"])["status"] == "retracted"
    assert (memory(reader)["summary"], memory(reader)["gaps"]) == (None, [])
    assert reader.run("memory", "retract", "nothing").code == 1


def test_one_envs_memory_never_reaches_another_but_a_shared_habit_does(reader, model, monkeypatch):
    reader.ok("env", "new", "hives")
    reader.ok("add", reader.write("copy.md", NOTES), "--env", "hives")

    def habit_in(env, answer):
        with monkeypatch.context() as offline:
            offline.setenv("YAT_PROVIDER", "none")
            for day in (1, 2):
                reader.on(day).chat("/hint", answer, "n", "", "/hint", "/skip", f"/mnemonic {answer} rhymes", env=env)

    def told(env):
        reader.chat("why?", env=env)
        return json.dumps(model.requests[-1])

    habit_in("bees", "zeppelin")
    assert "zeppelin" in told("bees") and "zeppelin" not in told("hives") and "pattern:" not in told("hives")
    habit_in("hives", "walrus")
    assert "pattern: Often asks for a hint" in told("bees") and "walrus" not in told("bees")
    consolidate(reader)
    assert reader.sql("SELECT type FROM facts WHERE env IS NULL") == [("pattern",)]


def test_neither_a_retracted_fact_nor_a_preference_is_read_for_memory(reader, model, monkeypatch):
    with monkeypatch.context() as offline:
        offline.setenv("YAT_PROVIDER", "none")
        reader.chat("I prefer stories about football teams", "I realised that drones are idle males", BELIEF)
    (learning,) = [fact for fact in memory(reader)["facts"] if fact["type"] == "learning"]
    memory(reader, "retract", learning["handle"])
    model.script = [digest()]
    run_jobs(reader.home, extract_facts)
    task = json.loads(model.requests[0]["messages"][0]["content"][0]["text"])
    assert [message["learner"] for message in task["messages"]] == [BELIEF]


def test_a_model_that_cannot_be_verified_is_paid_on_one_night_only(reader, model):
    run_jobs(reader.home, draft_maps, fill_banks)
    calls = len(model.requests)
    run_jobs(reader.home, draft_maps, fill_banks)
    assert 0 < calls == len(model.requests)


def test_a_retracted_gap_stays_so_when_its_first_lesson_is_forgotten(reader):
    for day in (1, 2, 3):
        reader.on(day).chat("/hint")
    memory(reader, "retract", memory(reader)["gaps"][0]["handle"])
    reader.ok("forget", "lesson", reader.records("lesson_opened")[0]["lesson"], "--yes")
    assert memory(reader)["gaps"] == []
