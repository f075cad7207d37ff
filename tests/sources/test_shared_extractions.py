import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from yat.home.paths import Home
from yat.sources import shared_extractions
from yat.sources.media import PendingFile, read_files
from yat.sources.shared_extractions import SharedExtractions

HEARD = "WEBVTT\n\n00:01:05.000 --> 00:01:07.000\nBees dance.\n"


@pytest.fixture
def shared(tmp_path):
    return SharedExtractions(tmp_path / "shared")


@pytest.fixture
def read(tmp_path, shared):
    def reading(learner, name, content, encoding=None):
        path = tmp_path / learner / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        found = read_files(Home(path.parent), [PendingFile("bees", path, encoding)], shared=shared)
        return found.read[0] if found.read else [*found.failed, *found.empty][0][1]

    return reading


def test_a_book_that_several_read_at_once_is_extracted_once_whatever_its_name(read, shared, textbook, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        readings = list(pool.map(lambda name: read(name, f"{name}.PDF", textbook.read_bytes()), "abcd"))
    alone = read_files(Home(tmp_path / "alone"), [PendingFile("bees", textbook)]).read[0]
    assert [reading.document for reading in readings] == [alone.document] * 4
    assert (shared.count(), shared.reused) == (1, 3)
    assert all(Home(tmp_path / name).version(alone.sha256, "x.pdf").exists() for name in "abcd")


def test_the_same_bytes_in_another_format_or_encoding_are_another_extraction(read, shared):
    text = "# Café\n\nThe *queen* lays.".encode("cp1252")
    ways = [("a.md", "cp1252"), ("a.txt", "cp1252"), ("a.md", "cp1251")]
    documents = [read("ada", name, text, encoding).document for name, encoding in ways]
    assert len(set(map(repr, documents))) == shared.count() == 3


def test_a_failure_is_told_for_each_home_with_its_own_file(read, shared):
    for learner in ("ada", "bo"):
        assert f"{learner}/blank.txt: it is empty" in read(learner, "blank.txt", b" \n")
    assert shared.count() == 0


def test_each_home_gets_the_transcript_and_none_gets_another_s_edit(read, shared, tmp_path, monkeypatch):
    real = shared_extractions.extract

    def with_ears(path, encoding, cache):  # the speech model is an extra
        if not cache.exists():
            cache.write_text(HEARD)
        return real(path, encoding, cache=cache)

    monkeypatch.setattr(shared_extractions, "extract", with_ears)
    digest = read("ada", "talk.mp3", b"sound").sha256
    Home(tmp_path / "ada").transcript(digest).write_text(HEARD.replace("dance", "sing"))
    assert read("ada", "talk.mp3", b"sound").document.pages[0].text == "Bees sing."
    assert read("bo", "talk.mp3", b"sound").document.pages[0].text == "Bees dance."
    assert Home(tmp_path / "bo").transcript(digest).read_text() == HEARD and shared.reused == 1


_STUCK = """
import sys, time
from pathlib import Path
from yat.home.paths import Home
from yat.sources import media, shared_extractions as module
module.extract = lambda *_, **__: (print(flush=True), time.sleep(60))
folder = Path(sys.argv[1])
files = [media.PendingFile("bees", folder / "a.txt")]
media.read_files(Home(folder), files, shared=module.SharedExtractions(folder / "shared"))
"""


def test_one_who_waits_takes_over_from_a_worker_that_is_killed(read, shared, tmp_path):
    (tmp_path / "a.txt").write_text("Bees dance.")
    command = [sys.executable, "-c", _STUCK, tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as worker, ThreadPoolExecutor() as pool:
        worker.stdout.readline()
        waiting = pool.submit(read, "bo", "b.txt", b"Bees dance.")
        with pytest.raises(TimeoutError):
            waiting.result(0.3)
        worker.kill()
        assert waiting.result().document.pages[0].text == "Bees dance."
    assert shared.count() == 1
