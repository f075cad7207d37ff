import random
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yat.extract.document import Block, Document, Page, Section
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.records.kinds import SourceAdded
from yat.warehouse.connection import Warehouse, connect, create_schema
from yat.warehouse.library import Library
from yat.warehouse.load.sources import ReadSource, delete_sources, insert_sources
from yat.warehouse.publish import publishing


def book(*pages):
    blocks = [[Block("prose", page)] if isinstance(page, str) else page for page in pages]
    return Document(True, [Page(number, str(number), each) for number, each in enumerate(blocks, start=1)])


def load(connection, stem, document):
    source = SourceAdded(stem=stem, file=stem, sha256="0" * 64)
    insert_sources(connection, "env", [ReadSource(source, document, Path(__file__).stat())], {})


@pytest.fixture(scope="module")
def shelve():
    connection = connect()
    create_schema(connection)

    def shelve(**documents):
        for (stem,) in connection.execute("SELECT stem FROM sources").fetchall():
            delete_sources(connection, "env", [stem])
        for stem, document in documents.items():
            load(connection, stem, document)
        return Library("env", lambda: nullcontext(connection))

    return shelve


def pages(library, query, limit=10):
    return [int(hit.location.rpartition(":p")[2]) for hit in library.lookup(query, limit)]


@pytest.fixture(scope="module")
def code():
    connection = connect()
    create_schema(connection)
    texts = [
        "C is old, and init starts a C system. If x is 1 or 2, join the path of the os.",
        "Templates came with C++.",
        "C# runs on a virtual machine.",
        "Write def __init__(self): in the class, with max_length.",
        "Then print(x[1:2]) shows a slice.",
        "Then x[1:20] and x[2:1] and max[1:2] differ.",
        "Call os.path.join(a, b).",
        "Use total+=1, or total == 2 * 3.",
        "So 2 ** 8 is 256, and std::size is 8.",
        "Stars *** and n = 5 end it.",
    ]
    load(connection, "code", book(*texts))
    return Library("env", lambda: nullcontext(connection))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        *[("C", [1]), ("c++", [2]), ("(C#)", [3]), ("__init__", [4]), ("length", [4]), ("x[1:2]", [5])],
        *[("`os.path.join`", [7]), ("os.path", [7]), ("+=", [8]), ("**", [9]), ("What is **?", [9]), ("::", [9])],
        *[("=", [10]), ("-=", []), ("if", [1]), ("the zebra", [])],
    ],
)
def test_code_finds_the_pages_with_exactly_that(code, query, expected):
    assert pages(code, query) == expected


def test_code_in_a_question_comes_first_and_code_that_is_nowhere_falls_back_to_its_words(code):
    assert pages(code, "Does x[1:2] differ?")[0] == 5
    assert set(pages(code, "path.os")) == {1, 7}


@settings(max_examples=150)
@given(st.text(max_size=30) | st.text("x12[]:+=#()?'. _-的é\u0301ก\u0e31", max_size=12))
def test_any_query_gives_distinct_pages_in_order_of_score(code, query):
    hits = code.lookup(query, 3)
    assert len({hit.location for hit in hits}) == len(hits) <= 3
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits if hit.score > 0), reverse=True)


@pytest.mark.parametrize(
    ("query", "wanted", "other"),
    [
        ("Welches Haus?", "Die Häuser sind alt.", "Welches ist das Boot, und welches nicht?"),
        ("¿Cuál canción?", "Las canciones del pueblo.", "¿Cuál es el río que pasa por la ciudad?"),
        ("Какая книга?", "Он читал книги.", "Какая это река?"),
        ("Ποιος άνθρωπος;", "Η ιστορία των ανθρώπων.", "Ποιος είναι εδώ;"),
        ("Hangi kitap?", "Bu kitapları İzmir için aldı.", "Hangi ev ve hangi yol?"),
        ("izmir", "Bu kitapları İzmir için aldı.", "Bir ev ve bir yol."),
        ("ما هو فريق", "فاز الْفَرِيقُ أمس.", "ما هو البيت؟"),
        ("लड़का कौन है?", "लड़कों ने खेल जीता।", "कौन घर में है?"),
        ("Care carte?", "Cartea este pe masă.", "Care este râul din oraș?"),
        ("má là gì?", "Má của tôi ở nhà.", "Ma là một thứ không có."),
        ("ผึ้งกินอะไร", "ผึ้งงานเก็บน้ำหวานจากดอกไม้", "แมวชอบอะไร"),
        ("蜜蜂是什么？", "工蜂是雌性的蜜 蜂。", "什么是蜂鸟？"),
        ("猫", "我家的猫很小。", "我家的狗很大。"),
        ("辞書とは", "辞書はキーと値を持つ。", "リストには順序がある。"),
        ("사전", "사전은 키를 가진다.", "목록은 순서가 있다."),
        ("cafe", "The café is shut.", "The shop is open."),
    ],
)
def test_a_word_is_found_in_its_other_forms_in_any_language(shelve, query, wanted, other):
    assert pages(shelve(a=book(other, wanted)), query) == [2]


def test_a_compound_is_found_by_a_part_that_the_source_uses_alone(shelve):
    library = shelve(a=book("Die Einkommensungleichheit ist groß.", "Die Ungleichheit ist alt.", "Das Boot."))
    assert pages(library, "Ungleichheit") == [2, 1]


def test_each_source_keeps_its_own_language(shelve):
    library = shelve(de=book("Die Bienen sind in den Häusern."), en=book("The bees are running to the hive."))
    assert [[hit.location for hit in library.lookup(query, 5)] for query in ("Haus", "runs")] == [["de:p1"], ["en:p1"]]


@pytest.mark.parametrize(
    ("query", "worse", "better"),
    [
        ("hash table", "A table of hash browns.", "A hash table of browns."),
        ("for statement", "A statement is good for us.", "A for statement is good, too."),
        ("queen egg", "A queen" + " sat" * 20 + " an egg.", "A queen, an egg" + " sat" * 20),
        ("sorted", "We sort it.", "We sorted it."),
        ("drone", "A drone. Drone bees.", [Block("heading", "2.1 Drone"), Block("prose", "A drone bee.")]),
        ("drone", "A drone is a drone.", [Block("prose", "A drone is male.", ("drone",))]),
    ],
)
def test_order_nearness_form_headings_and_stress_lift_a_page(shelve, query, worse, better):
    assert pages(shelve(a=book(worse, better)), query) == [2, 1]


def test_the_pages_around_count_within_a_source(shelve):
    filler = ["Nothing."] * 6
    library = shelve(a=book("Then she wept.", *filler, "Tephany came.", "Then she wept."), b=book("Then she wept."))
    found = {hit.location: hit.score for hit in library.lookup("Why Tephany wept", 5)}
    assert found["a:p9"] > max(found["a:p1"], found["b:p1"])


@pytest.mark.parametrize("role", ["contents", "index", "blank", "scanned"])
def test_a_page_that_teaches_nothing_is_no_hit(shelve, role):
    document = book("Swarm, 2", "A swarm leaves.")
    document.pages[0].role = role
    assert pages(shelve(a=document), "swarm") == [2]
    document.pages[1].role = role
    assert pages(shelve(a=document), "swarm") == []


def test_a_hit_shows_the_sentence_and_the_section_of_its_match(shelve):
    listing = "\n".join(["pass"] * 200 + ["total += 1"])
    blocks = [Block("prose", "We start.", section=0), Block("prose", "Bees fly. Art copies life.", section=1)]
    document = book([*blocks, Block("code", listing, section=1)])
    document.sections = [Section("Before", 1, 1), Section("After", 1, 1)]
    library = shelve(a=document)
    assert [(hit.section, hit.snippet) for hit in library.lookup("art copy", 1)] == [("After", "Art copies life.")]
    assert library.lookup("+=", 1)[0].snippet.endswith("pass total += 1")


def test_a_formula_is_found_whether_it_is_typed_in_latex_or_as_printed(shelve):
    library = shelve(book=book(r"Type \alpha in a text.", r"The angle is $\alpha + \beta$ here."))
    assert pages(library, r"$\alpha + \beta$") == pages(library, "α + β") == [2]


def test_the_first_pass_keeps_the_best_pages_of_a_long_book(shelve):
    texts = ["wax comb cell"] * 2500
    for number in (7, 1300, 2500):
        texts[number - 1] = "wax wax cell"
    library = shelve(a=book(*texts))
    assert set(pages(library, "wax", 3)) == {7, 1300, 2500}
    assert len(pages(library, "wax", 200)) == 200


WORDS = st.sampled_from(["wax", "comb", "queen", "drone", "hive", "蜂蜜", "a[0]"])
BOOKS = st.lists(st.lists(st.lists(WORDS, min_size=1, max_size=4), min_size=1, max_size=4), min_size=1, max_size=3)


@settings(max_examples=15)
@given(BOOKS, WORDS)
def test_the_hits_for_a_word_are_the_pages_that_have_it(shelve, books, word):
    by_stem = dict(zip(["é", "Z", "a"], books, strict=False))
    library = shelve(**{stem: book(*map(", ".join, texts)) for stem, texts in by_stem.items()})
    having = {f"{stem}:p{n}" for stem, texts in by_stem.items() for n, text in enumerate(texts, 1) if word in text}
    hits = library.lookup(word, 20)
    assert {hit.location for hit in hits} == having
    assert all(word in hit.snippet for hit in hits)


def test_a_reader_sees_each_publish_and_replacing_a_source_does_not_grow_the_file(tmp_path):
    home, chance, sizes = Home(tmp_path), random.Random(1), []
    library = Library("env", Warehouse(home.warehouse).read)
    words = [chance.randbytes(50).hex() for _ in range(20)]
    with publishing(home, Clock()) as staged:
        load(staged, "kept", book("Wax.", "Propolis."))
    for edition in range(6):
        with publishing(home, Clock()) as staged:
            load(staged, "changed", book(*[" ".join(chance.choices(words, k=50)) for _ in range(150)], f"v{edition}"))
        sizes.append(home.warehouse.stat().st_size)
        assert (pages(library, f"v{edition}"), pages(library, f"v{edition - 1}")) == ([151], [])
        assert library.lookup("propolis", 1)[0].snippet == "Propolis."
    assert max(sizes[4:]) <= max(sizes[:4])


def test_opening_a_library_does_not_import_numpy():
    program = "import sys, yat.warehouse.library, yat.warehouse.load.sources; print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\n"
