"""Anki's packages, as its own library writes them."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest
from zstandard import compress

from tests.support.cards import PACKAGES, sides, write_apkg
from tests.support.documents import write_zip
from yat.errors import NothingToRead, YatError
from yat.extract.cards import package
from yat.extract.cards.anki import pictures_in
from yat.extract.cards.blocks import is_later_export, is_sub_deck
from yat.extract.cards.cloze import cloze_of
from yat.extract.cards.sides import side_of
from yat.extract.readers import extract

pytestmark = pytest.mark.filterwarnings("ignore:Field contained the following invalid HTML")
BACK = "{{FrontSide}}<hr id=answer>"


@pytest.fixture(scope="module")
def school():
    return extract(PACKAGES / "school.apkg")


def is_same_deck(*decks):
    return is_later_export(*({card.id for card in deck.cards} for deck in decks))


def card_with(document, front):
    return next(card for card in document.cards if card.front.startswith(front))


def test_each_kind_of_note_gives_the_cards_that_anki_shows(school):
    assert sides(school) == [
        ("Which organelle makes ATP?", "the mitochondrion"),
        ("What surrounds a plant cell?", "cell wall"),
        ("Who named the cell?", "Robert Hooke"),
        ("Where is DNA kept?", "nucleus"),
        ("[…] build proteins from amino acids.", "Ribosomes"),
        ("Ribosomes build [what?] from […].", "proteins, amino acids"),
        ("[…] from one.", "Mitosis makes two cells"),
        ("Mitosis makes […] cells from one.", "two"),
        ("Name this organ.", "heart"),
        ("What does a lung look like?", "[Picture]"),
        ("le chien", "the dog"),
        ("the dog", "le chien"),
        ("le chat", "the cat"),
        ("the cat", "le chat"),
        ("la vache", "the cow"),
        ("the horse", "le cheval"),
        ("Translate: 猫 (ねこ)", "cat"),
        ("Differentiate $x^2$.", "$2x$"),
        ("The area of a circle of radius $r$", r"$\pi r^2$"),
        (r"Einstein: $$E = [\ldots]$$ It cost \$5 or \$6.", "$mc^2$"),
    ]
    own = card_with(school, "Translate")
    assert (own.extra, own.hint) == ("Reading: neko\nExample: 猫が好きです。", "It purrs.")


def test_the_old_format_and_the_new_give_the_same_cards_with_the_same_history(school):
    assert extract(PACKAGES / "school-legacy.apkg").cards == school.cards
    assert extract(PACKAGES / "school-later.colpkg").cards == extract(PACKAGES / "school-later.apkg").cards


def test_sub_decks_are_chapters_and_what_is_left_out_is_counted(school):
    assert school.title == "School"
    assert [section.title for section in school.sections] == ["Cells", "French › Animals", "Japanese", "Maths"]
    assert school.warnings == ["these are left out: 1 card of image occlusion; 1 card with only sound on a side."]


def test_a_card_has_its_day_its_interval_and_its_reviews(school):
    schedule = card_with(school, "What surrounds").schedule
    assert str(datetime.fromtimestamp(schedule.due / 1000, UTC).date()) == "2026-02-24"
    assert (schedule.interval, len(schedule.passes), len(schedule.misses), schedule.suspended) == (20, 3, 1, False)
    assert card_with(school, "Who named").schedule.suspended and not card_with(school, "la vache").schedule.due


@pytest.mark.parametrize("name", ["school.apkg", "school-legacy.apkg"])
def test_a_picture_belongs_to_its_side_and_comes_out_whole(name):
    deck = extract(PACKAGES / name)
    asked, answered = card_with(deck, "Name this"), card_with(deck, "What does a lung")
    assert (asked.front_pictures, asked.back_pictures) == (("the heart.png",), ())
    assert (answered.front_pictures, answered.back_pictures) == ((), ("lung.png",))
    assert pictures_in(PACKAGES / name, ["lung.png", "none.png"])["lung.png"].startswith(b"\x89PNG")


def test_a_package_without_its_media_says_which_cards_suffer():
    deck = extract(PACKAGES / "school-bare.apkg")
    assert "1 card with only a picture on a side" in deck.warnings[0] and "Include media" in deck.warnings[1]
    assert card_with(deck, "Name this").front.endswith("[A picture is missing here.]")


def test_a_later_export_is_the_same_deck_and_another_deck_is_not(school, tmp_path):
    other = extract(write_apkg(tmp_path / "o.apkg", "{{Q}}", "{{A}}", {"Q": "le chien", "A": "the dog"}))
    assert is_same_deck(school, extract(PACKAGES / "school-later.apkg")) and not is_same_deck(school, other)
    assert is_same_deck(school, extract(PACKAGES / "school.txt"))
    chapters = [section.title for section in school.sections]
    assert is_sub_deck(replace(school, title="School › French"), chapters) and not is_sub_deck(school, chapters)


@pytest.mark.parametrize(
    ("front", "back", "wanted"),
    [
        ("{{Word}}", "{{Word}} is {{Town}}", ("Peru", "Lima")),
        ("{{Word}}", "{{Town}}<hr id=answer>{{Word}}", ("Peru", "Lima")),
        ("{{Word}}", BACK + "{{Town}} {{Money}} {{Notes}}", ("Peru", "Town: Lima\nMoney: sol")),
        ("{{Word}} {{type:Money}}", BACK + "{{Town}} {{type:Money}}", ("Peru", "sol")),
        ("{{Word}}{{#Empty}} {{Town}}{{/Empty}}{{^Empty}}?{{/Empty}}", BACK + "{{Town}}", ("Peru?", "Lima")),
        ("{{Word}}<!-- {{Town}} --><i hidden>{{Town}}</i>", BACK + "{{Town}}", ("Peru", "Lima")),
        ("{{text:Word}} {{tts en_US:Town}}", BACK + "{{ Town }}", ("Peru", "Lima")),
    ],
)
def test_a_template_says_what_is_asked_and_what_answers_it(tmp_path, front, back, wanted):
    note = {"Word": "Peru", "Town": "Lima", "Money": "sol", "Notes": "In the Andes", "Empty": "<br>"}
    assert sides(extract(write_apkg(tmp_path / "d.apkg", front, back, note))) == [wanted]


def test_a_deck_of_sounds_has_nothing_to_read(tmp_path):
    path = write_apkg(tmp_path / "d.apkg", "Listen: {{Q}}", BACK + "{{A}}", {"Q": "[sound:a.mp3]", "A": "dog"})
    with pytest.raises(NothingToRead, match="1 card with only sound"):
        extract(path)


@pytest.mark.parametrize(
    ("text", "number", "wanted"),
    [
        ("{{c1::a}} {{c2::b::hint}} std::vector }}", 2, ("a [hint] std::vector }}", ["b"])),
        ("{{c1,2::a}} {{c2::b}}", 2, ("[…] […]", ["a", "b"])),
        ("{{c1::a {{c1::b}}}}", 1, ("[…]", ["a b"])),
        ("{{c1::never closed", 1, ("{{c1::never closed", [])),
        (r"\({{c1::\frac{a}{b} }}\)", 1, (r"\([\ldots]\)", [r"\(\frac{a}{b} \)"])),
    ],
)
def test_a_cloze_hides_its_own_deletions_and_shows_the_others(text, number, wanted):
    assert cloze_of(text, number) == wanted


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        ("a<br><br><div>b&nbsp;&lt;c&gt;</div>", "a\nb <c>"),
        ("<ul><li>one</li><li>two</li></ul>", "- one\n- two"),
        ("<pre>if x:\n    f('\\(a\\)')</pre>", "if x:\n    f('\\(a\\)')"),
        (r"\(a &lt;<br>b\) [$$]c[/$$] [latex]\alpha[/latex]", r"$a < b$ $$c$$ $\alpha$"),
        ("\x1b[31mred<script>alert(1)</script>", "red"),
    ],
)
def test_a_side_keeps_its_lines_its_code_and_its_formulas(html, wanted):
    assert side_of(html).text == wanted


def test_what_is_no_package_is_refused_with_the_cause(tmp_path):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(
            "CREATE VIEW cards AS WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT * FROM n"
        )
        endless = database.serialize()
    for members in ({"notes.txt": "x"}, {"collection.anki21b": "x"}, {"collection.anki2": endless}):
        with pytest.raises(YatError, match="damaged, or is no Anki package"):
            extract(write_zip(tmp_path / "d.apkg", members))


def test_a_collection_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(package, "MAX_COLLECTION_MB", 2)
    with ZipFile(tmp_path / "d.apkg", "w") as archive:
        archive.writestr("collection.anki21b", compress(bytes(5_000_000)))
    with pytest.raises(YatError, match="limit of 2 MB"):
        extract(tmp_path / "d.apkg")
