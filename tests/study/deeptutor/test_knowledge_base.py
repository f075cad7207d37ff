"""What goes into DeepTutor, and how one knowledge base takes the place of another."""

import pytest

from tests.support.books import COLONY, NOTES
from tests.support.nights import consolidate, refresh_all, run_jobs

# In parts, so that no scanner takes this file for a leak.
SECRET = "ghp_" + "u7Kq2Xr9Lm4Tz8Wc1Vb6Ny3Hd5Jf0Gs7Pa2E"
CHANGED = NOTES.replace("It has no sting.", "It has larger eyes.")


def status(learner):
    return learner.ok("kb", "status", "--json").json


def test_nothing_goes_to_deeptutor_until_the_learner_connects(reader, deeptutor):
    assert run_jobs(reader.home, refresh_all).summary == ["knowledge_base: no subject is connected to DeepTutor"]
    assert "`yat kb connect" in reader.run("kb", "refresh").err
    reader.ok("learn", "drone")
    assert not deeptutor.calls()


def test_the_registry_names_the_base_and_its_sources(reader, deeptutor):
    report = reader.ok("kb", "connect", "--json").json
    assert list(deeptutor.bases()) == [report["name"]]
    assert "[notes:s" in deeptutor.text()
    assert reader.records("kb_connected")[0]["actor"] == "learner"
    consolidate(reader)
    [(provider, name, sources)] = reader.sql(
        "SELECT provider, name, sources FROM knowledge_bases WHERE synced_at NOTNULL"
    )
    assert (provider, name, sources) == ("deeptutor", report["name"], report["sources"])
    assert [(one["name"], one["sha256"]) for one in sources] == reader.sql("SELECT stem, sha256 FROM sources")


def test_with_no_source_the_name_is_null_and_context_goes_inline(learner, deeptutor):
    learner.edit_env('title = "Bees"\ngoal = "Keep a hive alive"')
    assert learner.ok("kb", "connect", "--json").json["name"] is None
    assert learner.ok("learn", "swarms", "--json").json["learned"]["tool"] == "deeptutor"
    [call] = deeptutor.calls("run")
    assert "--kb" not in call["words"]
    assert "Keep a hive alive" in call["words"][2]


def test_a_change_builds_anew_and_only_then_deletes_the_old(reader, deeptutor):
    old = reader.ok("kb", "connect", "--json").json["name"]
    assert run_jobs(reader.home, refresh_all).summary == ["knowledge_base: bees: up to date"]
    reader.add_notes(CHANGED)
    assert status(reader)["changed"] == ["notes"]
    assert "may not be up to date" in reader.chat("/learn sting")[0].text
    assert list(deeptutor.bases()) == [old], "a lesson never rebuilds it"

    run_jobs(reader.home, refresh_all)
    assert list(deeptutor.bases()) == [status(reader)["name"]] != [old]
    assert "larger eyes" in deeptutor.text()
    assert "no sting" not in deeptutor.text()
    assert [call["words"][1] for call in deeptutor.calls("kb")[-3:]] == ["create", "list", "delete"]
    assert "may not be up to date" not in reader.chat()[0].text


@pytest.mark.parametrize("fault", ["fails", "is not ready", "drops one"])
def test_a_failed_build_leaves_the_old_one_in_use(reader, deeptutor, fault):
    old = reader.ok("kb", "connect", "--json").json["name"]
    reader.add_notes(CHANGED)
    deeptutor.script(build=fault)
    [problem] = run_jobs(reader.home, refresh_all).problems
    assert "stays in use" in problem
    assert list(deeptutor.bases()) == [old]
    assert reader.ok("learn", "drone", "--json").json["learned"]["knowledge_base"] == old
    assert not list(reader.home.root.glob(".kb-*"))


@pytest.mark.parametrize("is_the_first", [True, False])
def test_the_status_tells_of_a_failed_build_until_a_refresh_succeeds(reader, deeptutor, is_the_first):
    reader.ok("kb", "connect", *["--later"] * is_the_first)
    deeptutor.script(build="is not ready")
    assert reader.run("kb", "refresh", "--force").code == 1
    told = " ".join(reader.ok("kb", "status").out.split())
    assert "The last build failed" in told and "up to date" not in told
    assert "was not built" in reader.ok("kb", "status", "--json").json["failed"]
    deeptutor.script()
    run_jobs(reader.home, refresh_all)
    assert reader.ok("kb", "status", "--json").json["failed"] is None


def test_a_base_that_was_deleted_by_hand_is_built_again(reader, deeptutor):
    old = reader.ok("kb", "connect", "--json").json["name"]
    (deeptutor.home / "bases" / old).rename(deeptutor.home / "bases" / "their-own")
    assert "has no knowledge base there" in reader.run("doctor").out.replace("\n", " ").replace("  ", "")
    assert deeptutor.bases().keys() | {reader.ok("kb", "refresh", "--json").json["name"]} == deeptutor.bases().keys()
    assert "their-own" in deeptutor.bases()


def test_a_scheduled_run_finds_deeptutor_where_it_was(reader, deeptutor, monkeypatch):
    reader.ok("kb", "connect", "--later")
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    monkeypatch.delenv("DEEPTUTOR_HOME")
    assert run_jobs(reader.home, refresh_all).summary == ["knowledge_base: bees: built from 1 source"]
    deeptutor.program.unlink()
    report = run_jobs(reader.home, refresh_all)
    assert "not installed" in report.warnings[0]
    assert not report.problems


def test_a_refresh_notes_a_deeptutor_that_was_installed_after_connecting(reader, deeptutor, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setenv("PATH", "/usr/bin:/bin")
        assert "not installed" in reader.ok("kb", "connect").err
    reader.ok("kb", "refresh")
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    monkeypatch.delenv("DEEPTUTOR_HOME")
    assert run_jobs(reader.home, refresh_all).summary == ["knowledge_base: bees: up to date"]


def test_only_curated_and_committed_text_goes_in(builder, deeptutor):
    builder.write("home/envs/bees/notebook/hives.md", "\ufeffIn notebook.\r\n")
    builder.write("home/envs/bees/drive/draft.md", "Out: a working file.")
    wanted = ["epics/a/epic.md", "epics/b/epic.md", "epics/a/stories/1.md", ".sdlc/code-context/api/code-map.md"]
    others = ["README.md", "epics/a/pack.md", "epics/a/app.py", ".sdlc/code-context/api/pack.md"]
    builder.repo.commit({path: f"In {path}." for path in wanted} | {path: f"Out: {path}" for path in others})
    builder.repo.write({"epics/a/epic.md": "Out: not committed.", "epics/c/epic.md": "Out: not tracked."})
    builder.chat("Out: my own words")
    builder.ok("kb", "connect")
    [files] = deeptutor.bases().values()
    assert sorted(text.strip() for text in files.values()) == sorted(f"In {name}." for name in [*wanted, "notebook"])

    env = builder.home.envs / "bees" / "env.toml"
    env.write_text(env.read_text() + '\n[knowledge_base]\ndocuments = ["**"]\n')
    builder.ok("kb", "refresh")
    assert "Out: README.md" in deeptutor.text()
    assert deeptutor.text().count("Out:") == 1, "no pattern lets in code, pack.md or uncommitted text"


def test_a_file_with_a_secret_is_named_and_left_out(builder, deeptutor):
    builder.repo.commit({"epics/a/epic.md": "Orders.", "epics/a/contract.md": f"# API\n\nUse {SECRET} to call it."})
    builder.add_notes(NOTES.replace("It has no sting.", f"Its token is {SECRET}."))
    outcome = builder.ok("kb", "connect")
    assert deeptutor.text() == "Orders."
    contract, notes = sorted(run_jobs(builder.home, refresh_all).warnings)
    assert "epics/a/contract.md is left out" in contract
    assert "line 3" in contract
    assert "notes is left out" in notes
    assert "epics/a/contract.md" in outcome.out
    assert SECRET not in outcome.out + outcome.err + str(builder.records("kb_synced"))

    env = builder.home.envs / "bees" / "env.toml"
    env.write_text(env.read_text() + '\n[knowledge_base]\ndocuments = ["doc/*"]\nno_secrets_in = ["notes", "nots"]')
    warnings = builder.ok("kb", "refresh").err
    assert "'doc/*', which matches no" in warnings
    assert "'nots', which is no source" in warnings
    assert SECRET in deeptutor.text()


def test_a_repository_that_is_out_of_reach_leaves_the_base_as_it_was(builder, deeptutor):
    builder.repo.commit({"epics/a/epic.md": "Orders."})
    builder.ok("kb", "connect")
    builder.repo.path.rename(builder.folder / "away")
    assert "stays as it was" in builder.run("kb", "refresh").err
    assert deeptutor.text() == "Orders."
    assert builder.ok("learn", "orders", "--json").json["learned"]["tool"] == "deeptutor"


def test_deeptutor_is_given_none_of_yats_keys(reader, deeptutor, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "a-token")
    reader.ok("kb", "connect")
    reader.ok("learn", "drone")
    assert not {"ANTHROPIC_API_KEY", "GITHUB_TOKEN"} & {name for c in deeptutor.calls() for name in c["environment"]}
    assert [call["words"] for call in deeptutor.calls()[1:3]] == [["--version"], ["config", "show"]]


def test_disconnecting_deletes_it(reader, deeptutor):
    reader.ok("kb", "connect")
    assert reader.ok("kb", "disconnect", "--json").json["provider"] is None
    consolidate(reader)
    assert not deeptutor.bases()
    assert not reader.sql("FROM knowledge_bases")


@pytest.mark.parametrize("what", ["source", "env"])
def test_forget_reaches_it(reader, deeptutor, what):
    reader.add_notes("# Wasps\n\nA *gall* is a growth that a wasp makes on an oak.", "wasps.md")
    reader.ok("kb", "connect")
    reader.ok("learn", "drone")
    reader.write("home/config.toml", "[deeptutor]\nenabled = false")
    report = reader.ok("forget", what, {"source": "notes", "env": "bees"}[what], "--yes", "--json").json
    assert (report["knowledge_bases"], report["deeptutor_runs"], report["warnings"]) == (["bees"], 1, [])
    assert not deeptutor.bases()
    assert deeptutor.calls("session", "delete")[0]["words"][-1] == "run-1"
    assert not reader.records("concept_studied") + reader.records("kb_synced")
    assert "Bees keep house" not in str(reader.records())
    reader.write("home/config.toml", "")
    run_jobs(reader.home, refresh_all)
    assert ("gall" in deeptutor.text(), "drone" in deeptutor.text()) == (what == "source", False)


def test_forgetting_a_lesson_takes_its_note_out(reader, deeptutor):
    reader.chat(*COLONY, "/notebook keep all")
    reader.ok("kb", "connect")
    assert "their glue" in deeptutor.text()
    reader.ok("forget", "lesson", reader.records("lesson_opened")[0]["lesson"], "--yes")
    assert not deeptutor.bases()
    reader.ok("kb", "refresh")
    assert "their glue" not in deeptutor.text()
    assert "propolis" in deeptutor.text()


def test_forget_says_what_it_could_not_reach(reader, deeptutor):
    name = reader.ok("kb", "connect", "--json").json["name"]
    deeptutor.program.unlink()
    [warning] = reader.ok("forget", "source", "notes", "--yes", "--json").json["warnings"]
    assert f"deeptutor kb delete {name} --force" in warning
