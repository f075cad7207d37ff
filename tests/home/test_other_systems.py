"""Rules that Windows or macOS needs. Each of these tests also runs there."""

import mimetypes
import multiprocessing
import subprocess
import sys
import threading

import pytest

from yat.extract import extras
from yat.extract.pdf.file import count_pages
from yat.extract.pdf.workers import worker_pool
from yat.home.env.env_file import name_for
from yat.home.folder_lock import FolderLock
from yat.home.paths import write_whole
from yat.web.display.static_files import static_route


def test_a_folder_is_shared_by_many_or_held_by_one(tmp_path):
    first, second, third = (FolderLock(tmp_path) for _ in range(3))
    assert first.take(sole=False) and first.take(sole=False) and second.take(sole=False)
    assert not first.take(sole=True)
    second.release()
    assert not third.take(sole=True), "a refusal must not cost the first its share"
    assert first.take(sole=True) and not second.take(sole=False)
    first.release()
    assert third.take(sole=True)


def test_a_killed_process_frees_its_folder_and_a_locked_folder_can_be_erased(tmp_path):
    (folder := tmp_path / "env").mkdir()
    program = (
        "import sys, pathlib; from yat.home.folder_lock import FolderLock;"
        "lock = FolderLock(pathlib.Path(sys.argv[1])); print(lock.take(sole=True), flush=True); input()"
    )
    command, lock = [sys.executable, "-c", program, folder], FolderLock(folder)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().strip() == b"True" and not lock.take(sole=False)
        holder.kill()
    assert lock.take(sole=True)
    folder.rmdir()


def test_a_file_that_is_being_read_is_replaced_once_it_is_closed(tmp_path):
    (path := tmp_path / "map.toml").write_bytes(b"old")
    with path.open("rb"):
        (writer := threading.Thread(target=write_whole, args=[path, b"new"])).start()
        writer.join(0.2)
    writer.join()
    assert path.read_bytes() == b"new"


def test_no_worker_has_the_pdf_open_after_a_pool_that_was_dismissed_early(textbook):
    others = set(multiprocessing.active_children())
    with worker_pool(1) as pool:
        assert pool.submit(count_pages, textbook).result()
        pool.shutdown(wait=False)
    assert set(multiprocessing.active_children()) <= others


@pytest.mark.parametrize("name", ["con", "AUX", "com1", "nul.2", "maths."])
def test_a_subject_gets_no_name_that_a_folder_cannot_have_on_windows(learner, name):
    assert "cannot name a subject" in learner.run("env", "new", name).err
    learner.ok("env", "new", name_for(name))


def test_a_script_is_served_as_one_whatever_the_registry_says():
    mimetypes.add_type("text/plain", ".js")
    static_route()
    assert mimetypes.guess_type("main.js")[0] == "text/javascript"


def test_without_pip_an_extra_is_installed_with_uv(monkeypatch):
    monkeypatch.setitem(sys.modules, "pip", None)
    assert extras.install_command("ocr").startswith("uv pip install --python ")
