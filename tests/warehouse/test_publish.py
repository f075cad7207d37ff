import subprocess
import sys

import psutil
import pytest

from tests.support.learner import YAT
from yat.api import Lesson
from yat.errors import YatError
from yat.home.settings import Clock
from yat.warehouse.checks import check
from yat.warehouse.connection import Warehouse
from yat.warehouse.load.records import load_records
from yat.warehouse.publish import publishing


@pytest.mark.parametrize(
    ("suite", "damage", "rule"),
    [
        ("sources", "UPDATE pages SET text = ' '", "no source is empty, but not so for bees/notes.md"),
        ("sources", "DELETE FROM pages WHERE page = 2", "every source has all its pages"),
        ("sources", "INSERT INTO blocks FROM blocks LIMIT 1", "each of its blocks once"),
        ("sources", "UPDATE sections SET location = 'notes:s99'", "starts on a page that exists"),
        ("records", "INSERT INTO quarantine SELECT file, line, '', [] FROM records LIMIT 1", "is loaded once"),
        ("records", "INSERT INTO attempts FROM attempts", "an answer is one attempt"),
        ("records", "DELETE FROM records WHERE kind = 'learner_said'", "cites records that exist"),
        ("records", "UPDATE facts SET cites = ['nothing']", "cites records that exist"),
        ("records", "DELETE FROM points WHERE point = 'drone'", "belongs to a point of the map"),
        ("records", "INSERT INTO records FROM records LIMIT 1", "Constraint Error"),
    ],
)
def test_each_check_can_fail_and_leaves_the_last_good_warehouse(reader, suite, damage, rule):
    reader.chat("wasp")
    before = reader.home.warehouse.read_bytes()
    with pytest.raises(YatError, match=rule), publishing(reader.home, Clock()) as staged:
        load_records(staged, reader.home)
        assert check(staged, suite, []) == 4
        staged.execute(damage).fetchall()
        check(staged, suite, [])
    assert reader.home.warehouse.read_bytes() == before
    assert [path.name for path in reader.home.warehouse.parent.glob("[!.]*")] == ["yat.duckdb"]


def test_a_crash_in_mid_publish_changes_nothing_and_blocks_nothing(reader):
    crash = """
import os
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.warehouse.publish import publishing
with publishing(Home.locate(), Clock()) as staged:
    staged.execute("DELETE FROM sources; COMMIT")
    os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", crash], check=False).returncode == 9
    assert reader.sql("SELECT stem FROM sources") == [("notes",)]
    reader.add_notes("More about wax.", "wax.txt")
    assert reader.sql("SELECT count(*) FROM sources") == [(2,)]


def test_a_reader_neither_blocks_a_publish_nor_misses_it(reader):
    warehouse = Warehouse(reader.home.warehouse)
    with warehouse.read() as connection:
        subprocess.run([YAT, "add", reader.write("wax.txt", "About wax.")], check=True)
        assert connection.execute("SELECT count(*) FROM sources").fetchall() == [(1,)]
    with warehouse.read() as connection:
        assert connection.execute("SELECT count(*) FROM sources").fetchall() == [(2,)]


def test_writers_at_the_same_time_lose_nothing(learner):
    adds = [subprocess.Popen([YAT, "add", learner.write(f"{n}/same.txt", f"Text {n}.")]) for n in range(3)]
    assert [add.wait() for add in adds] == [0, 0, 0]
    assert learner.sql("SELECT text FROM pages ORDER BY text") == [("Text 0.",), ("Text 1.",), ("Text 2.",)]


def test_a_lesson_sees_each_publish_and_lets_go_of_the_file_as_it_closes(reader):
    def open_warehouses():
        return [file for file in psutil.Process().open_files() if file.path.startswith(str(reader.home.warehouse))]

    with Lesson() as lesson:
        assert "smoker:s1" not in str(lesson.send("/lookup bellows"))
        assert len(open_warehouses()) == 1
        (reader.folder / "smoker.md").write_text("# Smokers\n\nThe bellows blow cool smoke over the frames.")
        reader.ok("add", reader.folder / "smoker.md")
        assert "smoker:s1" in str(lesson.send("/lookup bellows"))
    assert not open_warehouses()
