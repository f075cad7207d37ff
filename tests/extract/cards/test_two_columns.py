"""Cards in text, as Quizlet, Anki and spreadsheets save them."""

import csv
from io import StringIO
from random import Random

import pytest

from tests.support.books import NOTES
from tests.support.cards import PACKAGES, sides
from yat.errors import NothingToRead
from yat.extract.readers import extract

CARDS = [("osmosis", "water, moving"), ("mitosis", "division; in two"), ("enzyme", "a catalyst")]


@pytest.fixture
def read(tmp_path):
    def read(text, suffix=".csv", encoding="utf-8"):
        (path := tmp_path / f"cards{suffix}").write_bytes(text.encode(encoding))
        return extract(path)

    return read


def joined(between, end="\n"):
    return end.join(map(between.join, CARDS))


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".tsv"])
@pytest.mark.parametrize(
    "text", [joined("\t"), joined("\t", "\r\n\r\n"), joined(","), "Term\tDefinition\n" + joined("\t")]
)
def test_quizlet_quotes_nothing_and_its_definitions_stay_whole(read, text, suffix):
    assert sides(read(text, suffix)) == CARDS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheet_may_use_semicolons_and_any_encoding(read, encoding):
    text = 'sep=;\r\nDeutsch;English\r\nKäse;cheese\r\n"größer;\r\nälter";"""bigger"", older"\r\n;\r\n'
    assert sides(read(text, encoding=encoding)) == [("Käse", "cheese"), ("größer;\nälter", '"bigger", older')]


def test_any_cells_that_a_spreadsheet_writes_come_back():
    from yat.extract.cards.two_columns import read_two_columns

    for seed in range(200):
        chance, file = Random(seed), StringIO()
        bits = ["word", "é", "a, b", "c;d", 'a "b"', "x\ny", "'", "4"]
        rows = [(f"q{n} {chance.choice(bits)}", f"{chance.choice(bits)} a{n}") for n in range(chance.randint(1, 6))]
        csv.writer(file, delimiter=chance.choice(",;\t"), lineterminator="\n").writerows([("Front", "Back"), *rows])
        assert sides(read_two_columns(file.getvalue())) == rows, file.getvalue()


@pytest.mark.parametrize(
    ("above", "below", "suffix"),
    [("Biology\n\n", "", ".txt"), ("```tsv\n", "\n```\n", ".txt"), ("Made on\tMonday\nFront\tBack\n", "", ".tsv")],
)
def test_what_stands_around_the_rows_is_no_card(read, above, below, suffix):
    assert sides(read(above + joined("\t") + below, suffix)) == CARDS


def test_a_text_with_endless_gaps_is_left_out_and_counted(read):
    deck = read("".join(f"{{{{c{number}::a}}}}" for number in range(1, 300)) + "\nWax is {{c1::white}}.\n")
    assert len(deck.cards) == 1 and "1 card with over 200 gaps" in deck.warnings[0]


def test_a_column_of_clozes_needs_no_second(read):
    assert sides(read("{{c1::Bees}} make wax.\nWax is {{c1::white}}.\n"))[1] == ("Wax is […].", "white")


def test_a_header_names_the_columns_in_any_order(read):
    deck = read(
        "id,Answer,Topic,Question,Hint,Notes,Tags\n1,Lima,Capitals,Peru?,A bean,On the coast,geo\n2,,Capitals,Chad?,,,"
    )
    (card,) = deck.cards
    assert card[1:5] == ("Peru?", "Lima", "On the coast", "A bean") and deck.sections[0].title == "Capitals"
    assert deck.warnings == ["these are left out: 1 card with an empty side."]


def test_a_first_row_that_only_looks_like_a_header_is_named(read):
    deck = read("Event,Year\nBattle of Hastings,1066\nMagna Carta,1215\n")
    assert len(deck.cards) == 2 and "“Event, Year”, was taken for a header" in deck.warnings[0]


def test_a_definition_may_run_over_lines_and_keep_its_quotation_marks(read):
    text = 'sein\t"to be" or exist\nirregular\nhaben\tto have\ngehen\tto go\nsehen\tto see\nx < y\t$y > x$'
    assert sides(read(text, ".txt"))[::4] == [("sein", '"to be" or exist\nirregular'), ("x < y", "$y > x$")]


def test_ankis_text_export_has_the_ids_and_the_sides_of_its_package():
    text, package = (extract(PACKAGES / name) for name in ("school.txt", "school.apkg"))
    backs = {card.id: card.back for card in package.cards}
    assert len(text.cards) == 18 and [card.front for card in text.cards if backs[card.id] != card.back] == ["猫[ねこ]"]


@pytest.mark.parametrize(
    "text",
    [
        NOTES,
        "Bees fly, and wasps sting.\nAnts walk, and so do we.\nFish swim, mostly.\n",
        "About 1,000 bees live here.\nAnother 2,000 have left.\nSome 3,000 are to come.\n",
        "1.\tLift the lid.\n2.\tLook inside.\n3.\tClose it.\n",
        "1\tIn the beginning there was a hive.\n2\tAnd the hive was without form.\n",
        "•\tLift the lid\n•\tLook inside\n",
        "Ann:\tDo bees sleep?\nBob:\tThey do.\n",
        "Ann\tDo bees sleep?\nBob\tThey do.\nAnn\tWhen?\nBob\tAt night.\n",
        "00:01\tHello there\n00:05\tand welcome\n",
        "Hives\t1\nWax\t7\nHoney\t12\n",
        "\tBees fly.\n\tThey also walk.\n",
        "Queen\t16 days\nWorker\t21 days\n\nBees grow in cells.\nThe queen is the quickest.\nDrones are slow.\n",
        "x\ty\n1\t2\n3\t4\n5\t6\n",
    ],
)
def test_text_that_is_not_cards_is_read_as_prose(read, text):
    document = read(text, ".txt")
    assert not document.cards and document.pages[0].text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,speed\n0,1.5\n1,2.5\n2,3.1\n", "table of numbers"),
        ("day;rain\n2027-01-01;1,5\n2027-01-02;0,0\n", "table of numbers"),
        ("name,age,city\nAnn,31,Oslo\nBob,45,Rome\n", "table of 3 columns"),
        ("Name,Tags\nCells,biology\nAtoms,physics\nPoems,english\n", "column of “Tags”"),
        ("".join(f"{'ab'[n % 2]}x,seen {n}\n" for n in range(9)), "repeats itself"),
        ("bees\nwasps\n", "one column"),
    ],
)
def test_a_table_of_data_is_no_deck_and_the_message_says_why(read, text, cause):
    with pytest.raises(NothingToRead, match=cause):
        read(text)
