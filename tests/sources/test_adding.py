import hashlib
import os

import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.support.books import NOTES, write_textbook


def test_adding_copies_indexes_and_publishes(learner, textbook):
    learner.ok("add", textbook, "--env", "bees")
    assert (learner.home.media("bees") / "hive.pdf").read_bytes() == textbook.read_bytes()
    assert "  - Castes: p. 2 (hive:p5)" in learner.home.index_file("bees", "hive").read_text()
    assert learner.sql("SELECT stem, sha256 FROM sources") == [
        ("hive", hashlib.sha256(textbook.read_bytes()).hexdigest())
    ]
    assert learner.sql("SELECT count(*) FROM pages") == [(9,)]


def test_an_unchanged_file_is_skipped_by_its_hash(reader):
    published = reader.home.warehouse.stat().st_mtime_ns
    assert "unchanged" in reader.add_notes().out
    assert reader.home.warehouse.stat().st_mtime_ns == published


def test_the_same_path_replaces_its_source_and_the_old_version_is_kept(reader):
    reader.add_notes(NOTES.replace("propolis", "glue"))
    assert reader.sql("SELECT stem FROM sources") == [("notes",)]
    assert (reader.lookup("propolis"), reader.lookup("glue")) == ([], ["notes:s3"])
    assert reader.home.version(hashlib.sha256(NOTES.encode()).hexdigest(), "notes.md").read_text() == NOTES


def test_an_edit_of_the_copy_in_media_survives_a_replacement(reader):
    reader.write("home/media/bees/notes.md", "My own additions.")
    reader.add_notes("A new edition.")
    assert reader.home.version(hashlib.sha256(b"My own additions.").hexdigest(), "notes.md").exists()


def test_another_path_with_the_same_name_adds_a_source(reader):
    reader.add_notes("About wax.", "elsewhere/Notes.md")
    assert (reader.lookup("wax"), reader.lookup("propolis")) == (["Notes-2:s1"], ["notes:s3"])


def test_a_file_as_people_save_and_name_it_reads_the_same(reader):
    reader.add_notes("\ufeff" + NOTES.replace("\n", "\r\n"), "My re\u0301sume\u0301: it's [v2].MD")
    assert reader.sql("SELECT stem FROM sources ORDER BY stem") == [("My-résumé-it-s-v2",), ("notes",)]
    assert reader.sql("SELECT DISTINCT count(*) FROM pages GROUP BY text") == [(2,)]


def scanned(path):
    canvas = Canvas(str(path))
    canvas.rect(10, 10, 100, 100)
    canvas.save()


def huge(path):
    path.touch()
    os.truncate(path, 60_000_000)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("junk.pdf", lambda path: path.write_text("not a PDF"), "damaged"),
        ("half.pdf", lambda path: path.write_bytes(write_textbook(path).read_bytes()[:900]), "damaged"),
        ("locked.pdf", lambda path: write_textbook(path, encrypt="secret"), "locked with a password"),
        ("scan.pdf", scanned, "OCR"),
        ("empty.pdf", lambda path: path.touch(), "empty"),
        ("blank.txt", lambda path: path.write_text(" \n\f\n"), "empty"),
        ("junk.txt", lambda path: path.write_bytes(bytes(range(256))), "not text"),
        ("huge.txt", huge, "limit of 50 MB"),
        ("slides.key", lambda path: path.write_text("x"), "yat reads PDF, EPUB"),
        ("folder", lambda path: path.mkdir(), "folder"),
        ("missing.pdf", lambda path: None, "no such file"),
    ],
)
def test_a_bad_file_is_named_and_the_others_are_kept(learner, name, make, cause):
    make(learner.folder / name)
    outcome = learner.run("add", learner.folder / name, learner.write("good.md", NOTES))
    (message,) = outcome.err.splitlines()
    assert outcome.code == 1
    assert name in message and cause in message
    assert learner.sql("SELECT stem FROM sources") == [("good",)]
    assert [path.name for path in learner.home.media("bees").iterdir()] == ["good.md"]


def test_a_bad_new_version_leaves_the_old_one_in_use(reader):
    assert reader.run("add", reader.write("notes.md", b"%PDF-1.7")).code == 1
    assert reader.lookup("propolis") == ["notes:s3"]


def test_adding_after_the_warehouse_was_deleted_brings_the_other_sources_back(learner):
    learner.ok("add", learner.write("latin.txt", "Un café.".encode("cp1252")), "--encoding", "cp1252")
    learner.home.warehouse.unlink()
    learner.add_notes()
    assert learner.lookup("café") == ["latin:s1"]
