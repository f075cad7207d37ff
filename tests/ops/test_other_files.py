"""Files that are not yat's: no command packs, replaces or deletes one, and no path is too awkward for a home."""

from zipfile import ZipFile

import pytest

from tests.support.books import COLONY
from tests.support.publishing import publish
from yat.home.paths import Home


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("envs/bees/notebook", "private"),
        ("envs/bees/diary.md", "private/diary.md"),
        ("media/bees/diary.md", "private/diary.md"),
        ("memory", "private"),
        ("config.toml", "private/diary.md"),
        ("envs/bees/login.txt", "home/.prefect/login"),
        ("envs/bees/all", "home"),
    ],
)
def test_an_export_names_a_link_out_of_the_home_and_packs_nothing_behind_it(reader, link, target):
    reader.write("private/diary.md", "# hunter2")
    reader.write("home/.prefect/login", "hunter2")
    path = reader.home.root / link
    if path.is_dir():
        path.rmdir()
    path.symlink_to(reader.folder / target)
    (reader.home.envs / "bees" / "same.toml").symlink_to("env.toml")
    (warning,) = reader.ok("export", reader.folder / "yat.zip", "--json").json["warnings"]
    assert warning.startswith(f"{link} was left out")
    with ZipFile(reader.folder / "yat.zip") as archive:
        assert not any(b"hunter2" in archive.read(name) for name in archive.namelist())
        assert archive.read("envs/bees/same.toml") == archive.read("envs/bees/env.toml")


def test_an_anki_export_replaces_only_an_earlier_one_of_the_same_decks(reader):
    reader.chat(*COLONY)
    deck = reader.write("deck.apkg", "years of reviews")
    refused = reader.run("anki", "export", deck)
    assert refused.code == 1 and "--force" in refused.err and deck.read_text() == "years of reviews"
    reader.ok("anki", "export", deck, "--force")
    reader.ok("anki", "export", deck)
    assert reader.run("anki", "export", deck, "--env", "bees").code == 1


def test_forgetting_spares_what_else_is_in_a_folder_that_the_warehouse_is_linked_to(reader):
    folder = reader.home.warehouse.parent
    folder.symlink_to(folder.rename(reader.folder / "big-disk"))
    photo = reader.write("big-disk/photo.jpg", "mine")
    reader.ok("forget", "source", "notes", "--env", "bees", "--yes")
    assert photo.exists() and reader.sql("FROM sources") == []


@pytest.mark.parametrize("name", ["why?", "a*[b] {c,d} 'e' \"f\" %41 #é $x", "back\\slash"])
def test_a_home_works_whatever_its_path_holds(learner, monkeypatch, name):
    learner.home = Home(learner.folder / "homes" / name)
    monkeypatch.setenv("YAT_HOME", str(learner.home.root))
    learner.ok("env", "new", "bees")
    learner.add_notes()
    learner.chat("drone")
    publish(learner)
    assert learner.sql("SELECT answer, verdict FROM attempts") == [("drone", "correct")]
    assert learner.lookup("propolis") and learner.ok("schedule", "cron").out
    learner.ok("export", "--parquet", learner.folder / name)
    assert (learner.folder / name / "attempts.parquet").read_bytes().startswith(b"PAR1")
    learner.ok("export", learner.folder / f"{name}.zip")
    learner.ok("import", learner.folder / f"{name}.zip", "--home", learner.folder / f"{name} 2")
    assert list(learner.home.root.parent.iterdir()) == [learner.home.root]
