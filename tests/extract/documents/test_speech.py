import pytest

from yat.errors import YatError
from yat.extract.extras import install_command, is_installed
from yat.extract.readers import extract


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
