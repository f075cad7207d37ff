"""A folder that was added stays linked, and the nightly run follows it."""

import json
import os
import shutil
import sys

import pytest
from PIL import Image

from tests.support.books import NOTES
from yat.home.env.env_file import load_env
from yat.home.settings import Clock, load_settings
from yat.pipeline.nightly import run_nightly
from yat.sources.adding import many_notes
from yat.sources.shared_extractions import SharedExtractions
from yat.study.learner import Learner
from yat.study.study import Study
from yat.warehouse.connection import Warehouse

WAX = "# Wax\n\nA *cell* is a six-sided room of wax in which one larva grows up.\n"
SMOKE = "A *smoker* is a can with bellows that calms a colony by hiding the scent of alarm.\n"

pytestmark = pytest.mark.usefixtures("terms_asked_one_way")


@pytest.fixture
def vault(learner):
    for name, text in {"notes.md": NOTES, "wax.md": WAX, "kit/Bee smoker.md": SMOKE}.items():
        learner.write(f"vault/{name}", text)
    assert "stays linked" in learner.ok("add", learner.folder / "vault").out
    for chapter in ("Wax", "colony"):
        learner.answer_all(f"goto {chapter}", limit=1)
    return learner.folder / "vault"


def origins(learner):
    rows = learner.ok("sources", "--json").json
    return {row["stem"]: os.path.relpath(row["origin"], learner.folder).replace(os.sep, "/") for row in rows}


def night(learner, day):
    report = run_nightly(learner.on(day).home)
    assert report.problems == []
    return "\n".join([*report.summary, *report.warnings])


def due(learner):
    state = Learner(learner.home, Clock.of(load_settings(learner.home)), Warehouse(learner.home.warehouse))
    return {review.status.point.id for review in Study(state, load_env(learner.home, "bees")).due_today()}


@pytest.fixture(params=["nightly", "add"])
def follow(request, learner):
    if request.param == "nightly":
        return lambda day: night(learner, day)
    return lambda day: learner.on(day).ok("add", learner.folder / "vault").out


def test_new_and_edited_notes_arrive(learner, vault, follow):
    learner.write("vault/wax.md", WAX.replace("six-sided", "hexagonal"))
    learner.write("vault/new/swarms.md", "A swarm leaves in May.")
    follow(2)
    assert (learner.lookup("hexagonal"), learner.lookup("sided")) == (["wax:s1"], [])
    assert learner.lookup("May") == ["swarms:s1"]


@pytest.mark.parametrize("added", ["", "\nIt is built in spring.\n"])
def test_a_renamed_note_keeps_its_history_even_if_it_was_edited_too(learner, vault, follow, added):
    before = learner.states()
    (vault / "wax.md").unlink()
    learner.write("vault/kit/Comb.md", WAX + added)
    follow(2)
    assert origins(learner) == {
        "notes": "vault/notes.md",
        "wax": "vault/kit/Comb.md",
        "Bee-smoker": "vault/kit/Bee smoker.md",
    }
    assert learner.states() == before and "cell" in due(learner)


@pytest.mark.parametrize(
    "mark",
    [
        ".sync-conflict-20270301-101500-ABCDEFG",
        " (Jo's conflicted copy 2027-03-01)",
        " (Conflicted copy iPhone 202703011015)",
        "-LAPTOP-4F2K9",
        " 2",
        " (1)",
    ],
)
def test_a_sync_conflict_gives_no_second_card_and_is_named_until_it_is_settled(learner, vault, follow, mark):
    def backs():
        return [text for (text,) in learner.sql("SELECT text FROM blocks WHERE stem LIKE 'eyes%' AND role = 'answer'")]

    learner.write("vault/eyes.md", "How many eyes has a bee::Two")
    copy = learner.write(f"vault/eyes{mark}.md", "How many eyes has a bee::Five")
    assert f"{copy.name} looks like a sync conflict, so yat asks only what eyes.md says." in follow(2)
    assert backs() == ["Two"]
    (vault / "eyes.md").unlink()
    assert "sync conflict" not in follow(3)
    assert backs() == ["Five"]


def test_a_numbered_note_with_words_of_its_own_is_no_sync_conflict(learner, vault, follow):
    learner.write("vault/eyes.md", "A bee has two large eyes.")
    learner.write("vault/eyes 2.md", "A bee has three small ocelli.")
    assert "sync conflict" not in follow(2) and len(learner.lookup("ocelli")) == 1


def test_a_sync_conflict_that_is_added_by_name_is_followed(learner, vault):
    copy = learner.write("vault/wax (conflicted copy 2027-03-01).md", "Candles burn slowly.")
    learner.ok("add", copy)
    copy.write_text("Candles burn brightly.")
    assert "sync conflict" not in night(learner, 2) and len(learner.lookup("brightly")) == 1


def test_a_note_with_no_heading_is_called_by_the_name_of_its_file(learner, vault, follow):
    (vault / "kit/Bee smoker.md").rename(vault / "kit/Calming bees.md")
    follow(2)
    assert learner.sql("SELECT title FROM sources WHERE stem = 'Bee-smoker'") == [("Calming bees",)]


def test_a_new_note_may_take_the_name_of_one_that_was_renamed(learner, vault, follow):
    (vault / "wax.md").rename(vault / "comb.md")
    learner.write("vault/wax.md", "Candles burn slowly.")
    follow(2)
    assert origins(learner)["wax"] == "vault/comb.md" and learner.lookup("candles") == ["wax-2:s1"]


@pytest.mark.parametrize("how", ["deleted", "emptied"])
def test_a_deleted_note_leaves_lookup_and_the_reviews_and_comes_back_with_its_history(learner, vault, follow, how):
    assert "cell" in due(learner.on(2))
    (vault / "wax.md").unlink() if how == "deleted" else learner.write("vault/wax.md", "")
    line = "wax is gone from your folder, or now empty, so it has left lookup and the reviews."
    assert line in follow(2)
    assert learner.lookup("larva") == [] and "cell" not in due(learner) and "drone" in due(learner)
    assert line in learner.chat()[0].of("warning") and line not in learner.chat()[0].of("warning")
    learner.write("vault/wax.md", WAX)
    follow(3)
    assert learner.lookup("larva") == ["wax:s1"] and "cell" in due(learner)


def test_a_section_that_is_deleted_from_a_note_leaves_the_reviews(learner, vault):
    learner.write("vault/notes.md", NOTES[: NOTES.index("## The colony")] + NOTES[NOTES.index("## Foraging") :])
    night(learner, 2)
    assert "drone" not in due(learner) and "cell" in due(learner)


def test_text_that_moves_to_another_note_is_asked_once_with_its_history(learner, vault):
    (vault / "wax.md").unlink()
    learner.write("vault/kit/Bee smoker.md", SMOKE + WAX.removeprefix("# Wax"))
    night(learner, 2)
    assert [name for name in learner.states() if name.startswith("cell")] == ["cell"] and "cell" in due(learner)
    assert learner.point("cell")["location"].startswith("Bee-smoker:")


@pytest.mark.parametrize("leaves_its_mount_point", [False, True])
def test_a_folder_that_is_missing_deletes_nothing(learner, vault, leaves_its_mount_point):
    before = origins(learner)
    vault.rename(learner.folder / "elsewhere")
    if leaves_its_mount_point:
        vault.mkdir()
    assert "is missing or empty, so bees keeps its 3 sources" in night(learner, 2)
    assert origins(learner) == before and "cell" in due(learner)


def test_a_note_that_is_only_in_the_cloud_or_cannot_be_read_stays_as_it_was(learner, vault):
    (vault / "wax.md").rename(vault / ".wax.md.icloud")
    learner.write("vault/notes.md", b"%PDF-1.7 and no more")
    assert "it is a PDF under another name" in night(learner, 2)
    assert learner.lookup("larva") == ["wax:s1"] and {"cell", "drone"} <= due(learner)


def test_a_folder_that_was_moved_is_the_same_folder_when_it_is_added_again(learner, vault):
    learner.write("vault/hive.md", "A hive is a box of frames.")
    night(learner, 2)
    moved = vault.rename(learner.folder / "moved")
    (moved / "hive.md").unlink()
    learner.ok("add", moved)
    assert sorted(origins(learner).values()) == ["moved/kit/Bee smoker.md", "moved/notes.md", "moved/wax.md"]
    assert learner.ok("sources", "folders", "--json").json == [{"path": str(moved), "sources": 3, "missing": False}]


@pytest.mark.parametrize("how", ["remove", "forget", "media"])
def test_a_note_that_the_learner_took_out_of_yat_does_not_come_back_by_itself(learner, vault, follow, how):
    if how == "media":
        (learner.home.media("bees") / "wax.md").unlink()
        night(learner, 1)
    else:
        learner.ok(*(["sources", "remove", "wax"] if how == "remove" else ["forget", "source", "wax", "--yes"]))
    learner.write("vault/wax.md", WAX + "\nMore of it.\n")
    follow(2)
    assert "wax" not in origins(learner)
    learner.ok("add", vault / "wax.md")
    learner.write("vault/wax.md", WAX + "\nIt melts.\n")
    follow(3)
    assert learner.lookup("melts") == ["wax:s1"]


def test_a_part_of_a_folder_can_be_left_out_for_good_and_the_whole_can_be_removed(learner, vault):
    learner.ok("sources", "remove", vault / "kit")
    learner.write("vault/kit/veil.md", "A veil guards the face.")
    night(learner, 2)
    assert sorted(origins(learner)) == ["notes", "wax"]
    learner.ok("sources", "remove", vault)
    night(learner, 3)
    assert origins(learner) == {}
    learner.ok("add", vault)
    assert len(origins(learner)) == 4


def test_an_unlinked_folder_keeps_its_sources_and_is_no_longer_followed(learner, vault):
    assert "Name one of the folders" in learner.run("sources", "unlink", "other").err
    assert "keeps its 3 sources" in learner.ok("sources", "unlink").out
    shutil.rmtree(vault)
    assert "missing" not in night(learner, 2) and len(origins(learner)) == 3


def test_the_folder_wins_over_an_edit_of_the_copy_which_is_kept(learner, vault):
    learner.write("home/media/bees/wax.md", "My own edit.")
    kept = night(learner, 2).partition("That version is kept at ")[2].splitlines()[0].rstrip(".")
    assert (learner.folder / kept).read_text() == "My own edit." and learner.lookup("larva") == ["wax:s1"]


def test_a_copy_that_a_killed_run_left_is_not_a_second_source(learner, vault):
    for place in ("vault", "home/media/bees"):
        learner.write(f"{place}/hive.md", "A hive is a box of frames.")
    night(learner, 2)
    assert learner.lookup("frames") == ["hive:s1"] and origins(learner)["hive"] == "vault/hive.md"


def test_the_warehouse_is_rebuilt_the_same_without_the_folder(learner, vault):
    (vault / "kit/Bee smoker.md").rename(vault / "Calm.md")
    (vault / "wax.md").unlink()
    night(learner, 2)
    before = [learner.sql(f"FROM {table} ORDER BY ALL") for table in ("sources", "blocks", "points")]
    shutil.rmtree(vault)
    learner.home.warehouse.unlink()
    night(learner, 2)
    assert [learner.sql(f"FROM {table} ORDER BY ALL") for table in ("sources", "blocks", "points")] == before


def test_a_night_with_no_change_records_nothing_about_the_folder(learner, vault):
    learner.write("vault/Empty.md", "")
    learner.write("vault/wax (copy).md", WAX)
    before = learner.records("source_added")
    assert "ingest: 0 sources read, 3 unchanged\n" in night(learner, 2)
    assert learner.records("source_added") == before


def test_a_school_does_not_look_outside_its_homes(learner, vault, tmp_path):
    learner.write("vault/secret.md", "Another learner's words.")
    assert run_nightly(learner.home, SharedExtractions(tmp_path)).problems == []
    assert learner.lookup("learner") == []


def test_templates_and_what_obsidian_excludes_are_no_notes(learner):
    learner.write("vault/.obsidian/templates.json", json.dumps({"folder": "Meta/Templates"}))
    learner.write("vault/.obsidian/app.json", json.dumps({"userIgnoreFilters": ["Diary/"]}))
    for name in ("Meta/Templates/Lecture.md", "Diary/Monday.md", "Meta/wax.md"):
        learner.write(f"vault/{name}", f"About {name}.")
    learner.ok("add", learner.folder / "vault")
    assert list(origins(learner)) == ["wax"]


def test_many_notes_are_told_of_in_one_line_and_an_empty_one_is_no_error(learner):
    for number in range(30):
        learner.write(f"vault/{number}/index.md", f"Note number {number}." * bool(number))
    outcome = learner.ok("add", learner.folder / "vault")
    assert outcome.out.startswith("In the subject bees: 29 files added.\n") and len(origins(learner)) == 29
    assert "Passed over, as they have nothing to study: index.md." in outcome.err


def test_an_import_names_the_folders_that_it_will_read(learner, vault):
    learner.ok("export", learner.folder / "yat.zip")
    outcome = learner.ok("import", learner.folder / "yat.zip", "--home", learner.folder / "other")
    assert f"follows the folder {vault}" in outcome.err


@pytest.mark.parametrize(
    ("meaning", "point"),
    [
        ("a six-sided room of wax where a larva grows", "cell"),
        ("one of the many hexagons that together make up a honeycomb", "cell-2"),  # which may be another sense
    ],
)
def test_a_term_that_another_note_defines_too_is_still_asked_when_its_first_note_goes(learner, vault, meaning, point):
    learner.write("vault/zz.md", f"A *cell* is {meaning}.\n")
    night(learner, 1)
    (vault / "wax.md").unlink()
    night(learner, 2)
    asked = [name for name in learner.states() if name.startswith("cell") and not learner.point(name)["suspended"]]
    assert asked == [point] and learner.point(point)["location"] == "zz:s1"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_that_is_no_text_stops_nothing(learner, vault):
    learner.write(os.fsdecode(b"vault/caf\xe9.md"), "Coffee is no food for bees.")
    assert "1 source read" in night(learner, 2) and len(learner.lookup("coffee")) == 1
    assert "0 sources read, 4 unchanged" in night(learner, 3)


def test_a_lesson_before_the_night_does_not_ask_what_a_note_used_to_say(learner, vault):
    learner.write("vault/wax.md", WAX.replace("*cell*", "*chamber*"))
    (vault / "notes.md").unlink()
    opener, answered = learner.on(2).chat("chamber")
    assert "notes is gone from your folder" in opener.of("warning") and "six-sided" in opener.of("question")
    assert learner.verdicts()[-1] == "correct" and "male bee" not in answered.of("question")


def test_the_pictures_that_a_note_shows_are_kept_and_followed_but_none_from_outside(learner):
    def drawn(name, colour):
        (path := learner.folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (8, 8), colour).save(path)

    def shown():
        return [Image.open(file).getpixel((0, 0)) for file in learner.ok("page", "wax:s1", "--json").json["pictures"]]

    drawn("vault/Attachments/my comb.png", "red")
    drawn("private.png", "white")
    learner.write("vault/kit/wax.md", WAX + "\n![[my comb.png|300]]\n\n![Mine](../../private.png)\n")
    assert "comb.png" not in learner.ok("add", learner.folder / "vault").err and shown() == [(255, 0, 0)]
    drawn("vault/Attachments/my comb.png", "blue")
    night(learner, 2)
    shutil.rmtree(learner.folder / "vault")
    assert shown() == [(0, 0, 255)]
    learner.ok("forget", "source", "wax", "--yes")
    assert not [path for path in (learner.home.root / "media").rglob("*") if path.is_file()]


@pytest.mark.parametrize("is_edited_too", [False, True])
def test_a_correction_wins_over_a_copy_of_the_old_line_in_another_note(learner, vault, is_edited_too):
    copy = "Revision\n" + WAX.removeprefix("# Wax")
    learner.write("vault/z revision.md", copy)
    night(learner, 1)
    learner.write("vault/wax.md", WAX.replace("six", "five"))
    learner.write("vault/z revision.md", copy + "\nMore soon.\n" * is_edited_too)
    night(learner, 2)
    assert learner.point("cell")["location"] == "wax:s1"
    written = (learner.home.envs / "bees" / "map.toml").read_text()
    assert "five-sided" in written and "six-sided" not in written


def test_files_that_were_added_one_by_one_join_their_folder_with_their_history(learner):
    learner.add_notes(NOTES, "vault/notes.md")
    learner.chat("drone")
    assert "1 file unchanged" in learner.ok("add", learner.folder / "vault").out
    assert "drone" in due(learner.on(2))


def test_a_source_in_media_with_nothing_left_to_study_is_dropped_once_and_fails_no_run(reader):
    reader.write("home/media/bees/notes.md", "%% all of it is private now %%")
    assert "notes is gone from your folder, or now empty" in night(reader, 2)
    assert reader.lookup("drone") == [] and "notes" not in night(reader, 3)


def test_an_exam_stays_on_its_notes_when_others_come_and_go(learner):
    def topics():
        days = learner.ok("goal", "--json").json["days"]
        return sorted({topic for day in days for topic in day["topics"]})

    notes = {name: f"A *{name}{name}ium* is the part of the {name} kind that holds up a hive." for name in "abcd"}
    for name, note in notes.items():
        learner.write(f"vault/Note {name}.md", note)
    learner.ok("add", learner.folder / "vault")
    learner.ok("goal", "--date", "2027-03-22", "--chapters", "2-4")
    for name in "ac":
        (learner.folder / f"vault/Note {name}.md").unlink()
    night(learner, 2)
    assert topics() == ["Note b", "Note d"]
    for name in "ac":
        learner.write(f"vault/Note {name}.md", notes[name])
    night(learner, 3)
    assert topics() == ["Note b", "Note c", "Note d"]


def test_a_term_that_gets_a_note_of_its_own_in_other_words_keeps_its_history(learner, vault):
    learner.write("vault/wax.md", "# Wax\n\nSee the other note.\n")
    learner.write("vault/Cell.md", "**Cell** is the six-sided room in which one larva grows.\n")
    night(learner, 2)
    assert learner.point("cell")["location"].startswith("Cell:") and "cell" in due(learner)


def test_notes_that_are_read_side_by_side_give_what_they_give_in_turn(learner, monkeypatch):
    files = {
        "a.md": NOTES,
        "b.html": "<p>A page.</p>",
        "c.md": "",
        "d.md": b"%PDF-1.7",
        "e.md": WAX + "\nfront::back\n",
    }
    for name, content in files.items():
        learner.write(f"vault/{name}", content)
    in_turn = learner.run("add", learner.folder / "vault", "--json")
    blocks = learner.sql("SELECT * EXCLUDE (env) FROM blocks ORDER BY ALL")
    monkeypatch.setattr(many_notes, "FEWEST", 2)
    monkeypatch.setattr(many_notes, "count_cores", lambda: 2)
    learner.ok("env", "new", "ants")
    assert learner.run("add", learner.folder / "vault", "--env", "ants", "--json").json == in_turn.json
    assert learner.sql("SELECT * EXCLUDE (env) FROM blocks WHERE env = 'ants' ORDER BY ALL") == blocks
    assert [row["stem"] for row in in_turn.json] == ["a", "b", "e", None]


def test_a_vault_makes_the_subject_that_is_named_unless_that_looks_like_a_slip(learner, vault):
    assert "Did you mean bees?" in learner.run("add", vault, "--env", "bess").err
    assert "cannot name a subject" in learner.run("add", vault, "--env", "../out").err
    assert "geology is a new subject" in learner.ok("add", vault, "--env", "geology").out
    assert "Today's plan: geology" in learner.chat(env="geology")[0].text


def test_only_one_run_says_that_a_note_is_gone(learner, vault):
    (vault / "kit/Bee smoker.md").unlink()
    assert ["is gone from your folder" in night(learner, day) for day in (2, 3)] == [True, False]
