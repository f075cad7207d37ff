"""Folders, removing a source, and the citations of versions that are gone."""

import hashlib
import json

import pytest

from tests.support.books import FILLER, NOTES
from tests.support.pdfs import body, box, column, scan_of, write_pdf
from yat.extract.pdf import ocr
from yat.sources import changes
from yat.sources.folders import listing

OLD = hashlib.sha256(NOTES.encode()).hexdigest()[:8]


def stems(learner):
    return [row["stem"] for row in learner.ok("sources", "--json").json]


def test_a_folder_goes_in_in_reading_order_without_its_clutter(learner):
    for name in ("week 10/notes.md", "week 2/notes.md", ".git/x.md", "~$lock.md", "page_files/ad.txt", "photo.png"):
        learner.write(f"course/{name}", f"About {name.replace('/', ' ')}.")
    learner.write("course/page.html", "<p>A saved page.</p>")
    outcome = learner.ok("add", learner.folder / "course", "--json")
    assert [row["stem"] for row in outcome.json] == ["page", "notes", "notes-2"] and "photo.png" in outcome.err
    assert learner.lookup("10") == ["notes-2:s1"]
    learner.write("course/week 2/notes.md", "About wax.")
    again = learner.ok("add", learner.folder / "course", "--json").json
    assert [row["stem"] for row in again if row["status"] == "added"] == ["notes"]


def test_a_folder_that_holds_the_home_does_not_add_the_home(reader):
    reader.ok("add", reader.folder)
    assert stems(reader) == ["notes"]


def test_a_folder_past_the_limit_is_refused_whole(learner, monkeypatch):
    monkeypatch.setattr(listing, "MAX_FILES", 2)
    for name in "abc":
        learner.write(f"many/{name}.md", name)
    outcome = learner.run("add", learner.folder / "many")
    assert outcome.code == 1 and "the limit for a folder is 2 sources" in outcome.err and stems(learner) == []


def test_a_folder_dropped_into_media_is_read_where_it_lies(learner):
    learner.write("home/media/bees/one/notes.md", "About wax.")
    learner.write("home/media/bees/two/notes.md", "About smoke.")
    learner.ok("add", learner.home.media("bees"))
    assert learner.sql("SELECT stem, file FROM sources ORDER BY 1") == [
        ("notes", "one/notes.md"),
        ("notes-2", "two/notes.md"),
    ]
    assert "not up to date" not in learner.chat()[0].of("warning")


def test_an_old_citation_opens_the_version_that_it_cited(reader):
    reader.chat("wasp")
    reader.add_notes("# Keeping bees\n\n## Wax\n\nA *cell* is a six-sided room of wax in which one larva grows up.\n")
    where = f"notes@{OLD}:s3"
    assert reader.lookup("drone") == []
    assert [mistake["location"] for mistake in reader.ok("practice", "mistakes", "--json").json] == [where]
    assert reader.ok("quote", where, "a male bee", "--json").json["found"]
    assert reader.run("quote", "notes:s2", "a male bee").code == 1
    opener, page = reader.on(2).chat("/page")
    assert where in opener.of("question") and "A drone is a male bee" in page.of("passage")
    versions = reader.ok("sources", "versions", "notes", "--json").json
    assert [(row["sha256"].startswith(OLD), row["status"]) for row in versions] == [
        (True, "replaced"),
        (False, "current"),
    ]
    assert "has no version" in reader.run("page", "notes@ffffffff:s1").err


@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_removed_source_leaves_lookup_and_lessons_and_can_come_back(reader):
    reader.chat("drone")
    reader.write("home/media/bees/notes.md", NOTES + "\nMy own line.\n")
    (removed,) = reader.ok("sources", "remove", "Notes", "--json").json
    assert (reader.folder / removed["kept"]).read_text().endswith("My own line.\n")
    assert (stems(reader), reader.lookup("drone"), reader.sql("FROM pages")) == ([], [], [])
    assert not reader.home.index_file("bees", "notes").exists() and reader.ok("lint", "--json").json == []
    review, after = reader.on(2).chat("drone")
    assert f"Review, from an earlier version (notes@{OLD}:s3)" in review.of("question") and not after.of("question")
    reader.add_notes(NOTES, "moved/bees.md")
    assert stems(reader) == ["notes"] and "sticky resin" in reader.chat()[0].of("question")


def test_removing_an_unknown_source_removes_none(reader):
    outcome = reader.run("sources", "remove", "notes", "nope")
    assert outcome.code == 1 and "no source 'nope'" in outcome.err and stems(reader) == ["notes"]


def test_a_source_is_removed_with_no_warehouse_too(reader):
    reader.add_notes("About wax.", "wax.txt")
    reader.home.warehouse.unlink()
    reader.ok("sources", "remove", "notes")
    assert stems(reader) == ["wax"]


def test_a_scanned_page_is_reported_and_read_once_ocr_is_there(learner, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda extra: False)
    scan = scan_of(column(" ".join([FILLER] * 8)), learner.folder, scale=1)
    book = write_pdf(learner.folder / "mixed.pdf", [body(), body(), [scan], body()])
    outcome = learner.ok("add", book)
    assert "page 3 is a scan" in outcome.err and "yat[ocr]" in outcome.err
    assert learner.sql("SELECT role FROM pages WHERE page = 3") == [("scanned",)]
    (source,) = learner.ok("sources", "--json").json
    assert source["unread_scans"] == 1 and "yat[ocr]" in learner.ok("page", "mixed:p3").err
    monkeypatch.setattr(changes, "is_installed", lambda extra: True)
    line = box("The queen leaves with half of the colony.", 72, 700, 190)
    learner.home.transcript(source["sha256"]).write_text(json.dumps({"pages": {2: [line]}}))
    learner.ok("add", book)
    assert learner.lookup("queen") == ["mixed:p3"]
