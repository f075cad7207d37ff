import os
import shutil
import subprocess

import pytest

from yat.errors import YatError
from yat.extract.extras import install_command, is_installed
from yat.extract.readers import extract

needs_extra = pytest.mark.skipif(not is_installed("speech"), reason="needs the speech extra")


@pytest.fixture
def recording(tmp_path):
    path = tmp_path / "talk.MP3"
    path.write_bytes(b"no sound")
    return path


@pytest.mark.skipif(is_installed("speech"), reason="the speech extra is installed")
def test_without_the_extra_a_recording_is_refused_with_the_install_command(recording, tmp_path):
    with pytest.raises(YatError) as refusal:
        extract(recording, cache=tmp_path / "heard")
    assert install_command("speech") in str(refusal.value)


def test_a_kept_transcript_needs_no_model(recording, tmp_path):
    (tmp_path / "heard").write_text("WEBVTT\n\n00:01:05.000 --> 00:01:07.000\nBees dance.\n")
    pages = extract(recording, cache=tmp_path / "heard").pages
    assert [(page.label, page.text) for page in pages] == [("1:05", "Bees dance.")]


@needs_extra
def test_a_file_that_is_no_recording_is_refused(recording):
    with pytest.raises(YatError, match="no audio or video"):
        extract(recording)


@needs_extra
@pytest.mark.skipif(
    not (os.environ.get("YAT_WHISPER_MODEL") and shutil.which("espeak-ng")), reason="needs a model and espeak-ng"
)
def test_speech_is_transcribed_once(tmp_path, monkeypatch):
    path, cache, progress = tmp_path / "talk.wav", tmp_path / "kept" / "heard", []
    subprocess.run(["espeak-ng", "-s", "140", "-w", path, "We count the words in a file."], check=True)
    document = extract(path, on_progress=lambda *counts: progress.append(counts), cache=cache)
    assert "count" in document.pages[0].text
    assert progress[-1][0] == progress[-1][1]
    monkeypatch.setenv("YAT_WHISPER_MODEL", str(tmp_path))
    assert extract(path, cache=cache) == document
    with pytest.raises(YatError, match="YAT_WHISPER_MODEL"):
        extract(path)
