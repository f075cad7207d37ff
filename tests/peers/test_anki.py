"""Anki's own library, from `make test-peers`."""

import html
import json
import subprocess
from pathlib import Path

from tests.support.books import COLONY

PYTHON = Path(__file__).parents[2] / ".peers" / "anki" / "bin" / "python"
MARKUP = "<img src=x onerror=alert(1)> [sound:a.mp3] {{Front}} [latex]x[/latex] & more"


def export_and_import(learner):
    package = learner.folder / "bees.apkg"
    learner.ok("anki", "export", package)
    command = [PYTHON, Path(__file__).with_name("anki_import.py"), learner.folder / "collection.anki2", package]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def test_a_second_import_adds_no_duplicate_and_text_stays_text(reader):
    reader.chat(*COLONY, "/notebook keep all", "tango", "n", "/skip", "/skip")
    first = export_and_import(reader)
    assert first["new"] == len(first["cards"]) >= 4
    assert {card["deck"] for card in first["cards"]} == {"yat::bees"}
    assert all("Keeping bees, " in card["shown"] for card in first["cards"])
    assert export_and_import(reader) == first | {"new": 0}

    reader.on(2).ok("practice", "correct", "1", MARKUP)
    later = export_and_import(reader)
    assert [card["id"] for card in later["cards"]] == [card["id"] for card in first["cards"]]
    [card] = [card for card in later["cards"] if "onerror" in card["shown"]]
    assert MARKUP in html.unescape(card["shown"])
    assert "<img" not in card["shown"]
    assert not card["sounds"]
