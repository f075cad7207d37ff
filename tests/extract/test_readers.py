import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.documents import paragraph, srt, write_docx, write_epub, write_zip
from yat.errors import YatError
from yat.extract.assembly import MAX_PARTS
from yat.extract.documents import archive
from yat.extract.readers import FORMAT_OF, extract, is_supported

TEXTS = {
    ".md": "# Café\n\nBees\nfly.\n",
    ".txt": "Café\n====\n\nBees\nfly.\n",
    ".html": "<h1>Café</h1>\n<pre>bees\n  fly</pre>\n",
    ".srt": srt({1: "Café bees\nfly.", 70: "They land."}),
    ".vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\nCafé bees\nfly.\n",
    ".ipynb": json.dumps({"cells": [{"cell_type": "markdown", "source": "# Café"}]}, indent=1, ensure_ascii=False),
}


def refusal(path):
    with pytest.raises(YatError) as error:
        extract(path)
    return str(error.value)


@pytest.mark.parametrize("suffix", TEXTS)
def test_a_file_saved_on_windows_reads_the_same(tmp_path, suffix):
    plain, windows = tmp_path / f"a{suffix}", tmp_path / f"b é{suffix.upper()}"
    plain.write_bytes(TEXTS[suffix].encode())
    windows.write_bytes(TEXTS[suffix].replace("\n", "\r\n").encode("utf-8-sig"))
    assert is_supported(windows)
    assert extract(windows) == extract(plain) == extract(windows, "utf-8")


@pytest.mark.parametrize("suffix", TEXTS)
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be"])
def test_notepads_other_encodings_need_no_option(tmp_path, suffix, encoding):
    path = tmp_path / f"a{suffix}"
    path.write_bytes(TEXTS[suffix].replace("Café", "Café’s").encode(encoding))
    assert extract(path).pages[0].text.startswith("Café’s")
    assert extract(path, "cp1252") == extract(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("old.doc", b"\xd0\xcf\x11\xe0", "save it as .docx"),
        ("old.PPT", b"\xd0\xcf\x11\xe0", "save it as .pptx"),
        ("locked.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("paper.html", b"%PDF-1.7", "end in .pdf"),
        ("notes.txt", b"PK\x03\x04", "zip archive"),
        ("cut.epub", b"PK\x03\x04 and no more", "damaged"),
        ("login.pptx", b"<html>Sign in</html>", "no PPTX file"),
        ("cut.ipynb", b'{"cells": [', "damaged"),
        ("deep.ipynb", b"[" * 10_000, "damaged"),
        ("prose.srt", b"Just words.", "no SRT or WebVTT"),
        ("silent.vtt", b"WEBVTT\n", "no text"),
        ("app.html", b"<script>start()</script>", "no text"),
        ("sheet.xlsx", b"PK", "yat reads PDF"),
        ("feeds.txt", b"a\f" * (MAX_PARTS + 1), "limit of 200,000 pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    assert message in refusal(tmp_path / name)


def test_an_archive_under_the_wrong_name_is_told_the_right_one(tmp_path):
    assert "end in .docx" in refusal(write_docx(tmp_path / "a.epub", paragraph("Bees.")))


@pytest.mark.parametrize("suffix", [".docx", ".pptx", ".epub"])
def test_an_archive_without_its_parts_is_damaged(tmp_path, suffix):
    assert "damaged" in refusal(write_zip(tmp_path / f"a{suffix}", {"other.xml": "<a/>"}))


def test_bombs_are_refused(tmp_path, monkeypatch):
    assert "200 times" in refusal(write_docx(tmp_path / "zip.docx", "<w:p/>" * 1_000_000))
    assert "damaged" in refusal(write_docx(tmp_path / "deep.docx", "<w:ins>" * 5000 + "</w:ins>" * 5000))
    entities = '<!DOCTYPE a [<!ENTITY b "bee"><!ENTITY c "&b;&b;">]><a>&c;</a>'
    assert "entities" in refusal(write_zip(tmp_path / "entity.docx", {"word/document.xml": entities}))
    monkeypatch.setattr(archive, "MAX_UNPACKED_MB", 1)
    film = {"film.mp4": bytes(1_000_001)}
    assert "limit of 1 MB" in refusal(write_epub(tmp_path / "big.epub", {"a.xhtml": "<p>Bees.</p>"}, others=film))


def test_a_file_over_its_limit_is_refused_unread(tmp_path):
    with (tmp_path / "long.srt").open("wb") as file:
        file.truncate(20_000_001)
    assert "limit of 20 MB" in refusal(tmp_path / "long.srt")


def test_no_format_library_is_loaded_until_its_format_is_read():
    script = "import sys, yat.extract.readers; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"lxml", "mammoth", "pptx", "selectolax", "webvtt", "faster_whisper"} & set(loaded)


def test_the_manual_names_every_extension():
    manual = (Path(__file__).parents[2] / "docs" / "reference" / "formats.md").read_text(encoding="utf-8")
    assert [suffix for suffix in FORMAT_OF if f"`{suffix}`" not in manual] == []
