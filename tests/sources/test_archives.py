"""A .zip is read as a folder."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from yat.home.settings import Clock
from yat.pipeline.nightly import run_nightly
from yat.sources.folders import unpacking
from yat.study.drafting.uploads import Upload, add_uploads


def zipped(members):
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def texts(learner):
    return dict(learner.sql("SELECT stem, text FROM pages"))


def page(title, number):
    return f"{title} {number:032x}"


def test_a_later_export_from_notion_updates_the_earlier_one(learner):
    top = page("Bees", 1)
    first = {f"{top}.md": "All about bees.", f"{top}/{page('Wax', 2)}.md": "Wax melts.", f"{page('Old', 3)}.md": "Tar."}
    first[f"{page('Reading', 4)}_all.csv"] = "Name,Status\nChapter one,Not started\nChapter two,Done\nA paper,Done\n"
    learner.ok("add", learner.write("Export-1.zip", zipped({"Export-1-Part-1.zip": zipped(first)})))
    assert texts(learner) == {"Bees": "All about bees.", "Wax": "Wax melts.", "Old": "Tar."}
    second = {f"{top}.md": "All about bees.", f"{top}/{page('Comb', 2)}.md": "Six sides."}
    assert "Old is gone" in learner.ok("add", learner.write("Export-2.zip", zipped(second))).out
    assert texts(learner) == {"Bees": "All about bees.", "Wax": "Six sides."}
    assert learner.sql("SELECT title FROM sources WHERE stem = 'Wax'") == [("Comb",)]


def test_an_archive_that_is_thrown_away_is_not_missed_and_leaves_no_scratch_files(learner):
    archive = learner.write("week1.zip", zipped({"notes.md": "Wax melts.", "__MACOSX/._notes.md": "x"}))
    learner.ok("add", archive)
    archive.unlink()
    assert run_nightly(learner.home).warnings == [] and texts(learner) == {"notes": "Wax melts."}
    assert not list(learner.home.root.glob(".adding*"))


def test_another_archive_with_the_same_names_or_the_same_path_loses_nothing(learner):
    learner.ok("add", learner.write("week1.zip", zipped({"notes.md": "Wax melts when it is warm."})))
    learner.ok("add", learner.write("week2.zip", zipped({"notes.md": "Smoke calms the guards."})))
    learner.ok("add", learner.write("week2.zip", zipped({"other.md": "A swarm leaves in May."})))
    assert len(texts(learner)) == 3


def test_a_new_version_of_an_archive_drops_what_it_no_longer_has(learner):
    notes = {"a.md": "Wax melts.", "b.md": "Smoke calms.", "c.md": "Swarms leave."}
    for members in (notes, dict(list(notes.items())[:2])):
        add_uploads(learner.home, Clock(), "bees", [Upload("notes.zip", BytesIO(zipped(members)))])
    assert sorted(texts(learner)) == ["a", "b"]


def test_no_member_is_written_outside_the_scratch_folder(learner):
    names = ["../../../up.md", f"{learner.folder}/absolute.md", "a\\..\\..\\b.md", "x" * 300 + ".md"]
    learner.ok("add", learner.write("odd.zip", zipped({name: f"Note {n}." for n, name in enumerate(names)})))
    assert len(texts(learner)) == 4
    assert [path for path in learner.folder.parent.rglob("*.md") if path.name in ("up.md", "absolute.md")] == [
        path for path in learner.home.media("bees").glob("*.md") if path.name in ("up.md", "absolute.md")
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a.md": "a" * 20_000_000}), "200 times its size"),
        (zipped({f"{number}.md": "a" for number in range(11)}), "more than the limit of 10 files"),
        (zipped({"a.md": "Wax melts."})[:-30], "it is damaged"),
        (zipped({"a.exe": "x"}), "it holds no file that yat reads"),
    ],
    ids=["bomb", "many", "torn", "no sources"],
)
def test_a_bad_archive_is_refused_with_its_cause(learner, monkeypatch, content, cause):
    monkeypatch.setattr(unpacking, "MAX_MEMBERS", 10)
    outcome = learner.run("add", learner.write("bad.zip", content))
    assert outcome.code == 1 and cause in outcome.err and learner.records("folder_linked") == []
