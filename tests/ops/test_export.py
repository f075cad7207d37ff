"""`yat export` and `yat import`."""

import json
import stat
from zipfile import ZipFile, ZipInfo

import pytest

from tests.support.books import COLONY, NOTES
from tests.support.publishing import publish
from yat.home.paths import Home
from yat.warehouse.connection import Warehouse


def files_in(root):
    paths = (
        path
        for path in root.rglob("*")
        if path.is_file() and not path.name.startswith(".seal") and not path.name.endswith(".lock")
    )
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def rows_in(root):
    with Warehouse(Home(root).warehouse).read() as connection:
        tables = connection.execute("SELECT table_name FROM information_schema.tables WHERE table_schema = 'main'")
        return {name: connection.execute(f"FROM {name} ORDER BY ALL").fetchall() for (name,) in tables.fetchall()}


def test_a_home_round_trips_with_the_same_files_and_rows_and_no_model_call(reader, model, monkeypatch):
    with monkeypatch.context() as offline:
        offline.setenv("YAT_PROVIDER", "none")
        reader.chat(*COLONY, "/wrap", "y")
    reader.add_notes(NOTES + "\nA later edition.\n")
    ran = reader.folder / "ran"
    reader.write("home/config.toml", f'key_command = "touch {ran}"\n')
    reader.write("home/memory/retros/improvement-queue.md", "Mine.\n")
    reader.write("home/harness/scripts/hook", "#!/bin/sh\n").chmod(0o755)
    reader.write("home/.prefect/prefect.db", "history")
    publish(reader)
    archive, copy = reader.folder / "yat.zip", reader.folder / "copy"
    reader.ok("export", archive)
    assert not [name for name in ZipFile(archive).namelist() if name.startswith(("warehouse", ".prefect", "media/out"))]
    assert stat.S_IMODE(archive.stat().st_mode) == 0o600

    monkeypatch.delenv("ANTHROPIC_API_KEY")
    imported = reader.ok("import", archive, "--home", copy, "--json")
    assert imported.json["envs"] == ["bees"] and "key_command" in imported.err and not ran.exists()
    derived = dict.fromkeys(("warehouse/yat.duckdb", ".prefect/prefect.db"))
    assert files_in(copy) | derived == files_in(reader.home.root) | derived
    assert (copy / "harness/scripts/hook").stat().st_mode & stat.S_IXUSR
    rows = rows_in(copy)
    assert rows == rows_in(reader.home.root) and rows["notes"] and rows["pages"] and not model.requests


def test_neither_command_overwrites_and_a_pasted_key_stays_behind(learner):
    learner.write("home/config.toml", 'timeout_seconds = 9\nkey_command = "echo dummy-key-for-tests"\n')
    archive = learner.write("yat.zip", "mine")
    assert learner.run("export", archive).code == 1 and archive.read_text() == "mine"
    assert learner.run("export", learner.home.root / "yat.zip").code == 1
    learner.ok("export", archive, "--force")
    assert ZipFile(archive).read("config.toml") == b"timeout_seconds = 9\n"
    before = files_in(learner.home.root)
    assert "not empty" in learner.run("import", archive).err and files_in(learner.home.root) == before


def packed(path, entries, manifest):
    with ZipFile(path, "w") as archive:
        for entry in entries:
            archive.writestr(entry, "some content")
        if manifest is not None:
            names = archive.namelist()
            archive.writestr("yat-export.json", json.dumps({"format": 1, "yat": "9", "entries": names} | manifest))


LINK = ZipInfo("envs/link")
LINK.external_attr = (stat.S_IFLNK | 0o777) << 16


@pytest.mark.parametrize(
    ("entry", "manifest", "damage", "cause"),
    [
        ("envs/a/tutor.md", None, None, "not made by `yat export`"),
        ("envs/a/tutor.md", {"format": 2}, None, "newer yat"),
        ("envs/a/tutor.md", {"entries": ["envs/a/tutor.md", "config.toml"]}, None, "damaged"),
        ("envs/a/tutor.md", {}, lambda content: content[:-30], "damaged"),
        ("envs/a/tutor.md", {}, lambda content: content.replace(b"some content", b"same content"), "damaged"),
        ("envs/../../../escaped", {}, None, "no place in a home"),
        ("{folder}/escaped", {}, None, "no place in a home"),
        ("warehouse/yat.duckdb", {}, None, "no place in a home"),
        (LINK, {}, None, "no place in a home"),
    ],
)
def test_a_bad_archive_is_refused_and_leaves_nothing(learner, entry, manifest, damage, cause):
    archive = learner.folder / "yat.zip"
    packed(archive, [entry.format(folder=learner.folder) if isinstance(entry, str) else entry], manifest)
    if damage:
        archive.write_bytes(damage(archive.read_bytes()))
    outcome = learner.run("import", archive, "--home", learner.folder / "copy")
    assert outcome.code == 1 and cause in outcome.err
    assert sorted(path.name for path in learner.folder.iterdir()) == ["home", "yat.zip"]
