"""Any deck, in text or in a package, gives sound cards or a message."""

import re
from zipfile import ZipFile

import pytest
from zstandard import ZstdDecompressor, compress

from tests.fuzz.mutation import damaged_bytes, damaged_text
from tests.support.cards import PACKAGES
from tests.support.documents import write_zip
from yat.extract.cards.cloze import cloze_of
from yat.extract.cards.templates import Template, faces_of
from yat.extract.readers import extract
from yat.text.card_ids import is_card_id

TEXTS = [
    (PACKAGES / "school.txt").read_text(encoding="utf-8"),
    'sep=;\nFront;Back;Topic;Hint\n"a;\nb";"c ""d""";One;e\n$x^2$;\\(y\\);Two;\n',
    "drone\tmale bee\nand lazy\nskep\tstraw hive\ncomb\twax, in cells\nqueen\tmother\n",
    "drone,male bee;skep,straw hive;comb,wax",
]
TEMPLATE = "{{#A}}<b>{{cloze:A}}</b>{{/A}}{{^B}}x{{/B}}{{hint:B}}{{type:B}}<hr id=answer>{{furigana:B}}<!-- c -->"
FIELD = r"{{c1::a {{c2::\(b\)::hint}}}} <img src='p.png'>[sound:s.mp3] 猫[ねこ] [$]x[/$]<sub>2</sub><pre> y</pre>"
UNSAFE = "[\0\x1b\u202e\ud800-\udfff\ufdd0-\ufdd9]"


def check(path):
    for card in extract(path).cards:
        assert is_card_id(card.id) and card.front.strip() and card.back.strip()
        assert not re.search(UNSAFE, card.front + card.back + card.extra + card.hint)


@pytest.mark.parametrize("suffix", ["csv", "txt"])
def test_two_columns(fuzz, tmp_path, suffix):
    def read(text):
        (path := tmp_path / f"deck.{suffix}").write_bytes(text.encode(errors="replace"))
        check(path)

    fuzz.texts(400, TEXTS, read)


def test_templates_and_clozes(fuzz):
    def read(given):
        front, back, field = given
        faces = faces_of(Template(front, back), {"A": field, "B": field[::-1]}, 1)
        assert not re.search(UNSAFE, faces.front.text + faces.back.text + faces.extra)
        assert not cloze_of(field, 0).answers or "c0" in field or ",0" in field

    fuzz(500, lambda chance: [damaged_text(chance, [text]) for text in (TEMPLATE, TEMPLATE, FIELD)], read)


@pytest.mark.parametrize("name", ["school.apkg", "school-legacy.apkg"])
def test_packages(fuzz, tmp_path, name):
    is_packed = "legacy" not in name
    with ZipFile(PACKAGES / name) as archive:
        wanted = ("collection.anki21b" if is_packed else "collection.anki21", "media")
        members = {
            one: ZstdDecompressor().stream_reader(archive.read(one)).read() if is_packed else archive.read(one)
            for one in wanted
        }

    def damaged(chance):
        return members | {(one := chance.choice(wanted)): damaged_bytes(chance, members[one])}

    def read(given):
        check(write_zip(tmp_path / "d.apkg", {one: compress(its) if is_packed else its for one, its in given.items()}))

    fuzz(100, damaged, read)
