"""Keys are in nothing that yat keeps, and the home is its user's alone."""

import os
import stat
import subprocess
from zipfile import ZipFile

import pytest

from tests.faults.oracle import rows_of
from tests.support.learner import YAT
from tests.support.model_server import Fails

# Put together here, so that no scanner takes this file for a leak.
KEY, FETCHED, OTHER = "local-" + "k3y" * 8, "fetched-" + "s3cret" * 4, "sk-ant-" + "api03-" + "Zq9" * 12
TOKEN = "ghp_" + "t0k" * 12


def holders(folder, *secrets):
    """The files that hold one, archives' members included."""
    found = []
    for path in (path for path in folder.rglob("*") if path.is_file()):
        contents = [path.read_bytes()]
        if path.suffix == ".zip":
            with ZipFile(path) as archive:
                contents = [archive.read(name) for name in archive.namelist()]
        found += [path.name] * any(secret.encode() in content for secret in secrets for content in contents)
    return found


def test_a_key_that_is_used_echoed_and_pasted_is_kept_nowhere(witness, model, monkeypatch, counts):
    learner = witness.learner
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    monkeypatch.setenv("YAT_DEBUG", "1")
    monkeypatch.setenv("HOME", str(learner.folder / "user"))
    monkeypatch.setenv("TMPDIR", str(learner.write("scratch/.keep", "").parent))
    echo = Fails(400, f'{{"error": {{"message": "bad header x-api-key: {KEY}"}}}}')
    model.script = [echo] * 500
    pasted = [KEY, f"is {OTHER} my key?", f"/prefer use {TOKEN}", f"/mnemonic {KEY}", f"/lookup {OTHER}", "/wrap", KEY]
    turns = learner.chat(*pasted)
    assert "neither saved nor sent" in turns[1].of("warning")
    shown = [str(turns), str(learner.run("practice", "next")), str(learner.run("practice", "answer", KEY))]
    learner.ok("profile", "prefer", f"my key is {KEY}")
    night = subprocess.run([YAT, "run", "nightly"], capture_output=True, text=True, check=False)
    assert "[key]" in night.stderr  # so the server's words did pass through Prefect
    assert (witness.home.prefect / "prefect.db").stat().st_size
    shown += [night.stdout, night.stderr, learner.ok("trace").out, learner.run("doctor").out]
    learner.ok("export", learner.folder / "yat.zip")

    assert holders(learner.folder, "is [key] my key?")  # the search does find what is there
    assert not holders(learner.folder, KEY, OTHER, TOKEN)
    for text in (*shown, str(rows_of(witness.home)), str(model.requests), str(model.judge_requests)):
        assert not [secret for secret in (KEY, OTHER, TOKEN) if secret in text]
    counts["keys: files searched"] += sum(path.is_file() for path in learner.folder.rglob("*"))
    counts["keys: files that held one"] += len(holders(learner.folder, KEY, OTHER, TOKEN))


def test_a_key_from_key_command_is_struck_too(reader, model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    reader.write("home/config.toml", f'key_command = "cat {reader.write("vault", FETCHED)}"')
    reader.chat(f"is it {FETCHED}?")
    assert model.requests and holders(reader.folder, FETCHED) == ["vault"]


def test_a_word_that_serves_a_local_server_as_a_key_is_still_an_answer(reader, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "drone")
    reader.chat("drone")
    assert reader.verdicts() == ["correct"] and reader.records("learner_said")[0]["data"]["text"] == "drone"


def test_an_export_strikes_a_key_that_was_typed_into_a_file(reader):
    reader.write("home/envs/bees/tutor.md", f"Be brief. My key is {OTHER}.")
    assert "tutor.md holds an API key" in reader.ok("export", reader.folder / "yat.zip").err
    assert holders(reader.folder, OTHER) == ["tutor.md"]
    reader.ok("import", reader.folder / "yat.zip", "--home", reader.folder / "copy")
    assert (reader.folder / "copy/envs/bees/tutor.md").read_text() == "Be brief. My key is [key]."


@pytest.fixture
def careless_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def is_private(path):
    return not stat.S_IMODE(path.stat().st_mode) & 0o077


@pytest.mark.parametrize("exists", [False, True])
def test_what_yat_stores_is_private_and_a_folder_that_was_there_keeps_its_mode(reader, careless_umask, exists):
    archive = reader.folder / "yat.zip"
    reader.ok("export", archive)
    makers = (["start"], ["start", reader.folder / "notes.md"], ["env", "new", "x"], ["import", archive])
    others = (["harness", "init"], ["profile", "prefer", "short"], ["forget", "lesson"], ["run", "due"], ["schedule"])
    for number, arguments in enumerate((*makers, *others)):
        home = reader.folder / f"home-{number}"
        if exists:
            home.mkdir()
            home.chmod(0o775)
        reader.run(*arguments, "--home", home)
        has_data = any(path.is_file() and path.stat().st_size for path in home.rglob("*"))
        assert has_data or arguments in others
        if exists:
            assert stat.S_IMODE(home.stat().st_mode) == 0o775 and all(map(is_private, home.iterdir())), arguments
        else:
            assert not home.exists() or is_private(home), arguments


def test_exports_are_private_and_the_doctor_names_a_home_that_is_not(reader, careless_umask):
    reader.ok("export", reader.folder / "yat.zip")
    reader.ok("export", "--parquet", reader.folder / "tables")
    assert is_private(reader.folder / "yat.zip") and is_private(reader.folder / "tables")
    assert "chmod 700" not in reader.run("doctor", "--json").out
    reader.home.root.chmod(0o755)
    assert "chmod 700" not in reader.run("doctor", "--json").out
    reader.home.tracker.chmod(0o755)
    assert "chmod 700" in reader.run("doctor", "--json").out
