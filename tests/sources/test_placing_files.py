"""Which env a file goes into, and what it may replace there."""

import shutil
from io import BytesIO

import pytest

from tests.support.books import FAULTS, NOTES
from yat.home.env.env_file import env_names
from yat.home.settings import Clock
from yat.pipeline.nightly import run_nightly
from yat.sources import env_library
from yat.study.drafting.uploads import Upload, add_uploads


def upload(learner, name, words):
    return add_uploads(learner.home, Clock(), None, [Upload(name, BytesIO(words.encode()))])


def texts(learner):
    return learner.sql("SELECT env, stem, text FROM pages ORDER BY ALL")


def test_an_upload_to_a_new_env_never_lands_in_an_old_one(learner):
    assert upload(learner, "notes.md", "About wax.")[0] == "notes"
    assert upload(learner, "Notes.md", "About tides.")[0] == "notes-2"
    env, added = upload(learner, "again.md", "About tides.")
    assert (env, added.stored, [source.stem for _, source in added.copies]) == ("notes-2", [], ["Notes"])
    assert texts(learner) == [("notes", "notes", "About wax."), ("notes-2", "Notes", "About tides.")]


def test_start_makes_an_env_for_another_file_of_the_same_name_and_finds_it_again(learner):
    for folder, words in (("biology", "About wax."), ("history", "About Rome."), ("history", "About Athens.")):
        learner.ok("start", learner.write(f"{folder}/notes.md", words))
    assert texts(learner) == [("notes", "notes", "About wax."), ("notes-2", "notes", "About Athens.")]


def test_start_fills_an_empty_env_of_that_name(learner):
    learner.ok("start", learner.write("Bees.md", NOTES))
    assert env_names(learner.home) == ["bees"]


def test_a_first_book_gets_its_own_env_beside_the_starter(learner):
    shutil.rmtree(learner.home.envs / "bees")
    learner.ok("start", "--starter")
    assert "yat chat --env hive" in learner.ok("add", learner.write("hive.md", NOTES)).out
    learner.ok("add", learner.write("wax.md", "About wax."))
    assert learner.sql("SELECT stem FROM sources WHERE env = 'hive' ORDER BY 1") == [("hive",), ("wax",)]
    assert learner.sql("SELECT count(*) FROM sources WHERE env != 'hive'") == [(1,)]


def test_a_first_book_that_cannot_be_read_leaves_no_env(learner):
    shutil.rmtree(learner.home.envs / "bees")
    assert learner.run("add", learner.write("hive.pdf", "")).code == 1 and env_names(learner.home) == []


def test_the_same_bytes_are_one_source_however_they_arrive(learner):
    learner.write("course/a.md", NOTES)
    learner.write("course/b.md", NOTES)
    rows = learner.ok("add", learner.folder / "course", "--json").json
    assert [(row["stem"], row["status"]) for row in rows] == [("a", "added"), ("a", "unchanged")]
    before = learner.states()
    assert "c.md is the same file as a" in learner.add_notes(NOTES, "c.md").out
    learner.write("home/media/bees/a (1).md", NOTES)
    assert "not up to date" not in learner.chat()[0].of("warning")
    assert run_nightly(learner.home).warnings == ["media/bees/a (1).md is a copy of a.md, so it is passed over."]
    assert learner.sql("SELECT stem FROM sources") == [("a",)] and learner.states().keys() == before.keys()
    learner.home.warehouse.unlink()
    assert learner.lookup("propolis") == ["a:s3"]


def test_a_file_that_was_renamed_is_still_its_source(reader):
    renamed = (reader.folder / "notes.md").rename(reader.folder / "bees.md")
    reader.ok("add", renamed)
    assert "Replaced notes" in reader.add_notes(NOTES.replace("propolis", "glue"), "bees.md").out
    (reader.home.media("bees") / "notes.md").rename(reader.home.media("bees") / "hive.md")
    assert run_nightly(reader.home).problems == []
    assert reader.sql("SELECT stem, file FROM sources") == [("notes", "hive.md")]


@pytest.mark.parametrize("tries", [[(), ("--encoding", "cp1252")], [("--encoding", "cp1252")]])
def test_an_encoding_garbles_no_file_that_is_utf_8(learner, tries):
    *_, last = [learner.run("add", FAULTS / "two-encodings", *options) for options in tries]
    assert last.code == 0
    assert [text for *_, text in texts(learner)] == ["La crème brûlée est sucrée.", "Le café est chaud à 25 °C."]


def test_a_second_encoding_for_a_folder_leaves_its_sources_alone_and_a_named_file_is_read_again(learner):
    russian = learner.write("mixed/ru.txt", "Привет, пчела.".encode("cp1251"))
    learner.ok("add", russian, "--encoding", "cp1252")
    learner.ok("add", russian, "--encoding", "cp1251")
    learner.write("mixed/fr.txt", "Un café.".encode("cp1252"))
    learner.ok("add", learner.folder / "mixed", "--encoding", "cp1252")
    assert [text for *_, text in texts(learner)] == ["Un café.", "Привет, пчела."]


def test_a_file_that_no_run_has_read_is_read_into_memory_once_for_each_version(learner, monkeypatch):
    read, read_file = [], env_library.read_files
    monkeypatch.setattr(env_library, "read_files", lambda *given, **how: read.append(1) or read_file(*given, **how))
    learner.write("home/media/bees/wax.txt", "About wax.")
    assert learner.lookup("wax") == learner.lookup("wax") == ["wax:s1"] and len(read) == 1
    learner.write("home/media/bees/wax.txt", "About tar.")
    assert learner.lookup("tar") == ["wax:s1"] and len(read) == 2
