"""Anki's own library, from `make test-peers`."""

import html
import json
import subprocess
from pathlib import Path

from tests.support.books import COLONY
from tests.support.cards import PACKAGES
from yat.extract.readers import extract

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


def test_what_anki_exports_today_is_read_as_the_packages_in_the_tests_are(tmp_path):
    subprocess.run([PYTHON, Path(__file__).with_name("anki_packages.py"), tmp_path], check=True, capture_output=True)
    for kept in PACKAGES.iterdir():
        now, then = ([card._replace(edited=0) for card in extract(path).cards] for path in (tmp_path / kept.name, kept))
        assert [card[:-1] for card in now] == [card[:-1] for card in then]
        assert [card.schedule[1:] for card in now] == [card.schedule[1:] for card in then]
