"""What editors, sync tools and newer versions do to the files of records."""

import codecs
import json
import shutil

import pytest

from tests.faults.oracle import rows_of
from tests.faults.scale import size
from tests.support.publishing import publish
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.records.journal import Journal, new_id
from yat.records.kinds import LessonClosed


def replace(path, content):
    """As a sync tool does: a new file takes the name."""
    (scratch := path.with_name(".sync.tmp")).write_bytes(content)
    scratch.replace(path)


def torn_line(path, rng):
    line = rng.choice(path.read_bytes().splitlines())
    path.write_bytes(path.read_bytes() + line[: rng.randrange(1, len(line) - 1)])
    return 1


def zeros_after_a_power_cut(path, rng):
    path.write_bytes(path.read_bytes() + bytes(rng.randrange(1, 4096)))
    return 1


def line_typed_in(path, rng):
    lines = path.read_bytes().splitlines(keepends=True)
    lines.insert(rng.randrange(len(lines)), b"# I knew this one\n")
    path.write_bytes(b"".join(lines))
    return 1


def saved_by_an_editor(path, rng):
    lines = [json.dumps(json.loads(line), sort_keys=True).encode() for line in path.read_bytes().splitlines()]
    path.write_bytes(codecs.BOM_UTF8 + b"\r\n".join(lines))


def copied_twice(path, rng):
    shutil.copy2(path, path.with_stem(f"{path.stem} (conflicted copy)"))
    shutil.copy2(path, path.parents[1] / f"Copy of {path.name}")


def appended_to_itself(path, rng):
    path.write_bytes(path.read_bytes() * 2)


def replaced_by_the_same(path, rng):
    replace(path, path.read_bytes())


def moved_aside_for_an_older_copy(path, rng):
    lines = path.read_bytes().splitlines(keepends=True)
    path.rename(path.with_stem(f"{path.stem}.sync-conflict"))
    path.write_bytes(b"".join(lines[: rng.randrange(1, len(lines))]))


FAULTS = (
    *(torn_line, zeros_after_a_power_cut, line_typed_in, saved_by_an_editor),
    *(copied_twice, appended_to_itself, replaced_by_the_same, moved_aside_for_an_older_copy),
)


def lesson_file(witness, turns):
    (path,) = witness.home.tracker.glob(f"*/lesson-{turns[0].events[0]['lesson']}.jsonl")
    return path


@pytest.mark.parametrize("is_published", [False, True] * size(1, 2))
def test_a_file_that_was_mishandled_counts_as_it_did(witness, rng, counts, is_published):
    bad = 0
    for fault in rng.sample(FAULTS, len(FAULTS)):
        path = lesson_file(witness, witness.lesson(4))
        if is_published:
            publish(witness.learner)
        standing = witness.learner.ok("mastery", "--json").json
        bad += fault(path, rng) or 0
        assert witness.learner.ok("mastery", "--json").json == standing, fault.__name__
        counts["records: files torn, edited, copied or replaced"] += 1
        if rng.random() < size(0, 0.2):
            witness.heals(quarantined=bad)
        witness.move_clock(days=1)
    report = witness.heals(quarantined=bad)
    assert sum("Could not read tracker/" in warning for warning in report.warnings) == bad


def test_a_line_edited_by_hand_is_reported_if_broken_and_counts_again_once_mended(witness, counts):
    path = lesson_file(witness, witness.lesson())
    witness.heals()
    whole, seen = path.read_text(), witness.lessons
    number, line = next((n, line) for n, line in enumerate(whole.split("\n"), start=1) if '"verdict"' in line)
    for broken in (line.replace('"verdict":"', '"verdict":"nearly '), line.replace('"', "“", 1)):
        path.write_text(whole.replace(line, broken))
        witness.lessons = {}
        assert f"{path.name} line {number}" in str(witness.lesson(0)[0].events)
        assert f"{path.name} line {number}" in str(witness.heals(quarantined=None).warnings)
        assert broken in path.read_text()
        counts["records: files torn, edited, copied or replaced"] += 1
    path.write_text(whole)
    witness.lessons = seen
    witness.heals()


@pytest.mark.parametrize(
    "command",
    [("forget", "env", "wasps", "--yes"), ("export",), ("mastery",), ("stats",), ("profile",), ("env", "list")],
)
def test_lost_records_are_put_back_before_a_command_relies_on_the_journal(witness, counts, command):
    learner, path = witness.learner, lesson_file(witness, witness.lesson())
    publish(learner)
    whole = path.read_bytes().splitlines(keepends=True)
    replace(path, b"".join(whole[:3]))
    assert "has lost its end" in learner.run("doctor", "--json").out
    if "forget" in command:
        learner.ok("env", "new", "wasps")
    told = learner.ok(*command, *[learner.folder / "all.zip"] * ("export" in command)).err
    assert " ".join(told.split()).count("had lost its end") == 1
    assert "has lost its end" not in learner.run("doctor", "--json").out
    (rescued,) = path.parent.glob("*-rescued-*")
    assert rescued.read_bytes() == b"".join(whole[3:])
    witness.heals()
    counts["records: files replaced by an older copy"] += 1


def test_a_rescue_that_had_no_screen_is_told_once_by_whatever_comes_next(reader):
    reader.chat("drone")
    path = reader.lesson_file()
    for kept, tell in ((3, lambda: reader.chat()[0].of("warning")), (2, lambda: reader.add_notes(name="b.md").err)):
        publish(reader)
        replace(path, b"".join(path.read_bytes().splitlines(keepends=True)[:kept]))
        publish(reader)
        assert "had lost its end" in " ".join(tell().split()) and "had lost" not in tell()


def test_records_that_their_writer_puts_back_are_told_of(reader):
    journal = Journal(reader.home.tracker, Clock(), "study")
    journal.append(LessonClosed(), env="bees")
    replace(reader.home.tracker / journal.file, b"")
    journal.append(LessonClosed(), env="bees")
    assert "has written them again" in " ".join(reader.ok("today").err.split())
    assert len(reader.records("lesson_closed")) == 2


@pytest.mark.parametrize("suffix", [" (copy)", " 2", "-LAPTOP", ".sync-conflict-1"])
def test_a_copy_that_differs_gives_way_to_its_original(witness, suffix):
    path = lesson_file(witness, witness.lesson())
    path.with_stem(path.stem + suffix).write_text(path.read_text().replace('"verdict":"correct"', '"verdict":"wrong"'))
    assert f"{suffix}.jsonl line" in str(witness.heals(quarantined=None).warnings)


def test_an_older_copy_in_mid_lesson_is_filled_up_again(witness, rng, counts):
    def sync(turn):
        if turn % 3 == 2:
            path = witness.learner.lesson_file()
            lines = path.read_bytes().splitlines(keepends=True)
            replace(path, b"".join(lines[: rng.randrange(len(lines))]))
            counts["records: files replaced by an older copy"] += 1

    witness.lesson(size(9, 30), sync)
    witness.heals()


@pytest.mark.parametrize("first", ["run", "add"])
def test_an_older_copy_after_a_publish_is_made_good_from_the_warehouse(witness, rng, counts, first):
    for _ in range(size(1, 3)):
        path = lesson_file(witness, witness.lesson())
        publish(witness.learner)
        replace(path, path.read_bytes()[: rng.randrange(path.stat().st_size // 2)])
        if first == "add":
            witness.add(witness.new_source())
        report = witness.heals(quarantined=None)
        assert first == "add" or f"{path.name} had lost its end" in str(report.warnings)
        counts["records: files replaced by an older copy"] += 1
        witness.move_clock(days=1)


def test_a_file_that_the_learner_deleted_stays_deleted(witness):
    path = lesson_file(witness, witness.lesson())
    publish(witness.learner)
    path.unlink()
    witness.lessons = {}
    witness.heals()
    assert not rows_of(witness.home)["lessons"]


def test_records_of_a_newer_version_are_kept_and_reported_everywhere(witness, counts):
    learner, home = witness.learner, witness.home
    forgotten = witness.lesson(3)[0].events[0]["lesson"]
    path = lesson_file(witness, witness.lesson(3))
    like = json.loads(path.read_bytes().splitlines()[0])
    changes = ({"v": 2, "data": ["reshaped"]}, {"kind": "sketch_drawn", "data": {"strokes": 3}})
    newer = [json.dumps(like | {"id": new_id()} | change).encode() + b"\n" for change in changes]
    wider = json.dumps(like | {"id": new_id(), "kind": "lesson_closed", "mood": 1, "data": {"by": 2}}).encode() + b"\n"
    path.write_bytes(path.read_bytes() + newer[0] + wider)
    path.with_name("sketch-1.jsonl").write_bytes(newer[1])

    def is_kept(home):
        content = b"".join(path.read_bytes() for path in home.tracker.rglob("*.jsonl"))
        reasons = [row["reason"] for row in rows_of(home)["quarantine"]]
        return [content.count(line) for line in (*newer, wider)] == [1] * 3 and sum(
            "newer yat" in r for r in reasons
        ) == 2

    assert "newer yat" in str(witness.lesson(2)[0].events)
    assert str(witness.heals(quarantined=2).warnings).count("newer yat") == 2 and is_kept(home)
    assert learner.run("doctor", "--json").out.count("newer yat") == 2
    archive, copy = learner.folder / "yat.zip", Home(learner.folder / "copy")
    learner.ok("export", archive)
    assert "newer yat" in learner.ok("import", archive, "--home", copy.root).err and is_kept(copy)
    learner.ok("forget", "lesson", forgotten, "--yes")
    assert is_kept(home)
    learner.ok("forget", "source", *witness.sources, "--env", "bees", "--yes")
    assert is_kept(home)
    counts["records: from a newer version"] += 3
