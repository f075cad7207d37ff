"""A warehouse that is damaged or gone. Damage keeps the file's size and time, as a failing disk does."""

import os
import shutil

import duckdb
import pytest

from tests.faults.children import Child, publish
from tests.faults.pupil import latest_key
from tests.faults.scale import size
from yat.pipeline.nightly import run_nightly

_HEADERS, _BLOCK = 3 * 4096, 256 * 1024


def overwrite(path, offset, change):
    before = path.stat()
    with path.open("r+b") as file:
        file.seek(offset)
        changed = change(file.read(4096))
        file.seek(offset)
        file.write(changed)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def flip(piece):
    return bytes([piece[0] ^ 1])


def one_bit(path, rng):
    overwrite(path, rng.randrange(_HEADERS, path.stat().st_size), flip)


def header(path, rng):
    overwrite(path, 0, lambda piece: rng.randbytes(len(piece)))


def zeroed_block(path, rng):
    overwrite(path, rng.randrange(_HEADERS, path.stat().st_size, _BLOCK), lambda piece: bytes(_BLOCK))


def cut_short(path, rng):
    os.truncate(path, rng.randrange(path.stat().st_size))


def emptied(path, rng):
    os.truncate(path, 0)


def deleted(path, rng):
    path.unlink()


def deleted_with_all_that_is_derived(path, rng):
    shutil.rmtree(path.parent)
    shutil.rmtree(path.parents[1] / "media" / "out")


def stray_log(path, rng):
    path.with_name(f"{path.name}.wal").write_bytes(rng.randbytes(500))


def edited_in_another_client(path, rng):
    with duckdb.connect(path) as connection:
        connection.execute("DELETE FROM records WHERE kind = 'learner_said'")


FAULTS = (one_bit, header, zeroed_block, cut_short, emptied, deleted, deleted_with_all_that_is_derived, stray_log)


def block_of(path, table):
    with duckdb.connect(path, read_only=True) as connection:
        query = "SELECT max(block_id) FROM pragma_storage_info(?)"
        return _HEADERS + _BLOCK * connection.execute(query, [table]).fetchone()[0]


def goes_on(turns):
    assert not [event for turn in turns for event in turn.events if event["type"] == "error"]
    assert any(event["metadata"].get("style") == "question" for event in turns[0].events)
    assert any(turn.verdicts for turn in turns)


@pytest.mark.parametrize("round", range(size(1, 2)))
def test_the_lesson_goes_on_and_the_next_run_rebuilds(witness, rng, counts, round):
    for fault in (*FAULTS, edited_in_another_client):
        fault(witness.home.warehouse, rng)
        if rng.random() < 0.6 and fault in FAULTS:  # or else the run is the first to meet it
            goes_on(witness.lesson(4, lambda turn: latest_key(witness.home) or "all"))
        witness.heals()
        witness.move_clock(days=1)
        counts["warehouse: damaged or deleted"] += 1


@pytest.mark.parametrize("table", ["internal.progress", "internal.segments", *size([], ["pages", "records"])])
def test_a_lesson_that_meets_the_damage_goes_on_from_the_files(witness, counts, table):
    witness.lesson(3)
    witness.add(witness.new_source())
    path = witness.home.warehouse
    overwrite(path, block_of(path, table) + 100, flip)
    goes_on(witness.lesson())
    assert "frame" in witness.learner.chat("/lookup frame", "/lookup frame")[-1].text
    assert not path.exists() or table == "records"  # which a lesson need not read
    witness.heals()
    counts["warehouse: damaged or deleted"] += 1


def test_damage_in_mid_lesson_costs_at_most_one_turn(witness, counts):
    path = witness.home.warehouse

    def damage(turn):
        for offset in blocks if turn == 1 else ():
            overwrite(path, offset + 100, flip)
        return "/lookup frame" if turn == 1 else None

    blocks = {block_of(path, table) for table in ("pages", "blocks", "internal.segments")}
    turns = witness.lesson(8, damage)
    goes_on(turns)
    (met,) = (number for number, turn in enumerate(turns) for event in turn.events if "damaged" in event["content"])
    assert any(turn.verdicts for turn in turns[met + 1 :])
    witness.heals()
    counts["warehouse: damaged or deleted"] += 1


@pytest.mark.parametrize("fault", [deleted, header])
def test_a_lesson_whose_warehouse_goes_says_so_once_and_still_cites_its_pages(witness, rng, counts, fault):
    def befall(turn):
        if turn == 1:
            fault(witness.home.warehouse, rng)
        return "/lookup frame" if turn == 1 else "/next"

    turns = witness.lesson(4, befall)
    events = [event for turn in turns for event in turn.events]
    assert sum("reads your files directly" in event["content"] for event in events) == 1
    assert "Nothing in your sources" not in str(events)
    questions = [event["metadata"] for event in events if event["metadata"].get("style") == "question"]
    assert len(questions) >= 4 and all(question["location"] for question in questions)
    witness.heals()
    counts["warehouse: damaged or deleted"] += 1


def test_no_publish_copies_damage_along_and_the_doctor_only_looks(witness, rng, counts):
    learner, path = witness.learner, witness.home.warehouse
    for publisher in (lambda: witness.add(witness.new_source()), lambda: Child(publish).succeeds()):
        witness.lesson(3)
        overwrite(path, block_of(path, "pages") + 100, flip)
        damaged = path.read_bytes()
        assert "is damaged" in learner.run("doctor", "--json").out and path.read_bytes() == damaged
        publisher()
        witness.check()
        counts["warehouse: damaged or deleted"] += 1


def test_an_earlier_version_s_warehouse_is_rebuilt_and_not_called_damaged(witness):
    path = witness.home.warehouse
    with duckdb.connect(path) as connection:
        connection.execute("UPDATE internal.build SET format = 'earlier'")
    for seal in path.parent.glob(".seal-*"):
        seal.unlink()
    told = witness.learner.run("doctor", "--json").out
    assert "cannot be read by this version" in told and "damaged" not in told
    assert not run_nightly(witness.home).warnings
    witness.check()
