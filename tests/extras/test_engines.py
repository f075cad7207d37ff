"""The real OCR and speech engines, which `make test-extras` installs. Without them these tests fail, and never skip."""

import subprocess
import wave
from pathlib import Path

import pytest

from tests.support.books import FILLER
from tests.support.pdfs import column, scan_of, write_pdf
from yat.errors import YatError
from yat.extract.pdf import ocr
from yat.extract.readers import extract

WHISPER = Path(__file__).parents[2] / ".peers" / "extras" / "whisper-tiny"


def test_a_skewed_scan_of_two_columns_is_read_in_order_and_only_once(learner, tmp_path, monkeypatch):
    left, right = f"Über Bienen. {FILLER}", f"Second come the drones. {FILLER}"
    picture = scan_of(column(left, characters=48) + column(right, 310, characters=48), tmp_path, scale=2.5)
    learner.ok("add", write_pdf(learner.folder / "scan.pdf", [[picture]]))
    ((text,),) = learner.sql("SELECT text FROM pages")
    assert text.split() == f"{left} {right}".split()

    monkeypatch.setattr(ocr, "is_installed", lambda extra: False)
    learner.home.warehouse.unlink()
    learner.add_notes()
    assert "scan:p1" in learner.lookup("second drones")


def recording(path, *stretches):
    """Each stretch is words to say, or seconds of silence."""
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, 22050, 0, "NONE", ""))  # as espeak-ng speaks
        for stretch in stretches:
            if isinstance(stretch, int):
                sound.writeframes(bytes(2 * 22050 * stretch))
                continue
            subprocess.run(
                ["espeak-ng", "-v", "en-us", "-s", "140", "-w", path.with_name("said.wav"), stretch], check=True
            )
            with wave.open(str(path.with_name("said.wav"))) as said:
                sound.writeframes(said.readframes(said.getnframes()))
    return path


def test_a_lecture_is_transcribed_with_its_times_and_only_once(learner, monkeypatch):
    monkeypatch.setenv("YAT_WHISPER_MODEL", str(WHISPER))
    first, second = "Today we will talk about the history of the computer.", "Water is very important for all animals."
    learner.ok("add", recording(learner.folder / "talk.wav", first, 130, second))
    (start, opening), (later, closing) = learner.sql("SELECT page_label, text FROM pages ORDER BY page")
    assert (start, later[:3]) == ("0:00", "2:1")
    assert "history" in opening and "important" in closing

    monkeypatch.setenv("YAT_WHISPER_MODEL", str(learner.folder))
    learner.home.warehouse.unlink()
    learner.add_notes()
    assert learner.lookup("history") == ["talk:s1"]


def test_silence_junk_and_a_missing_model_each_get_their_cause(tmp_path, monkeypatch):
    silence, junk = recording(tmp_path / "silence.wav", 3), tmp_path / "junk.mp3"
    junk.write_bytes(b"no sound")
    for path, model, cause in [
        (silence, WHISPER, "no speech"),
        (junk, WHISPER, "no audio or video"),
        (silence, tmp_path, "YAT_WHISPER_MODEL"),
    ]:
        monkeypatch.setenv("YAT_WHISPER_MODEL", str(model))
        with pytest.raises(YatError, match=cause):
            extract(path)
