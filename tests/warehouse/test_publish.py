import subprocess
import sys

import psutil
import pytest

from tests.support.learner import YAT
from yat.api import Lesson
from yat.errors import YatError
from yat.home.settings import Clock
from yat.warehouse.connection import Warehouse
from yat.warehouse.publish import publishing


def test_a_broken_constraint_leaves_the_last_good_warehouse(reader):
    before = reader.home.warehouse.read_bytes()
    with pytest.raises(YatError, match="Constraint Error"), publishing(reader.home, Clock()) as staged:
        staged.execute("INSERT INTO sources FROM sources")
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
