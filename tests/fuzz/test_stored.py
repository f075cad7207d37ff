"""What yat stored itself, after a disk, an editor or a sync tool has had it."""

import json
import shutil
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from tests.fuzz.mutation import damaged_bytes, damaged_text, damaged_tree
from tests.support.documents import write_zip
from yat.errors import YatError
from yat.extract.readers import unwatched
from yat.home.paths import Home
from yat.ops import import_home as importing
from yat.ops.export_home import MANIFEST, export_home
from yat.records.record import parse_record
from yat.records.scan import admit, scan
from yat.study.quality.traces import read_trace

STORED = Path(__file__).parents[1] / "stored"
LINES = {
    json.loads(line)["kind"]: line
    for path in sorted(STORED.glob("*/tracker/*/*.jsonl"))
    for line in path.read_text().splitlines()
}


def test_a_record_that_is_read_is_written_and_read_again_the_same(fuzz):
    lines = list(LINES.values())

    def check(line):
        written = parse_record(line).as_line()
        assert parse_record(written).as_line() == written

    fuzz(2500, lambda chance: json.dumps(damaged_tree(chance, json.loads(chance.choice(lines)))).encode(), check)
    fuzz(1000, lambda chance: damaged_text(chance, lines).encode(), check)


def test_the_scan_accounts_for_every_line_and_finds_the_same_in_two_steps(fuzz, tmp_path):
    whole = max((path.read_bytes() for path in STORED.glob("format-1/tracker/*/*.jsonl")), key=len)
    path = tmp_path / "lesson.jsonl"

    def check(given):
        content, cut = given
        path.write_bytes(content[:cut])
        first = scan(tmp_path, {})
        path.write_bytes(content)
        rest, full = scan(tmp_path, first.bookmarks), scan(tmp_path, {})
        numbers = [number for number, line in enumerate(content.split(b"\n"), start=1) if line.strip()]
        assert sorted(found.line for found in (*full.entries, *full.bad)) == numbers
        assert rest.rewritten or [*first.entries, *rest.entries] == list(full.entries)
        kept = {entry.record.id: entry.record for entry in admit(full).entries}
        assert all(cited in kept for record in kept.values() for cited in record.cites)

    def damaged(chance):
        content = damaged_bytes(chance, whole)
        cut = chance.randrange(len(content))
        return content, chance.choice([cut, content.rfind(b"\n", 0, cut) + 1])

    fuzz(200, damaged, check)


def test_traces(fuzz, tmp_path):
    path = tmp_path / "trace.jsonl"
    turns = [
        json.loads(line)
        for line in max((p.read_text() for p in STORED.glob("*/traces/*/*.jsonl")), key=len).splitlines()
    ]

    def check(lines):
        path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
        assert len(list(read_trace(path))) <= len(lines)

    fuzz(60, lambda chance: [damaged_tree(chance, turn) for turn in turns[:3]], check)


def test_an_import_gives_the_same_files_or_leaves_no_home(fuzz, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "_build", lambda *_: [])  # the warehouse takes a second, and reads no archive
    source, home, file = Home(tmp_path / "source"), Home(tmp_path / "new"), tmp_path / "yat.zip"
    shutil.copytree(STORED / "format-1", source.root)
    export_home(source, file, overwrite=False)
    whole = file.read_bytes()
    with ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}

    def contents(home):
        return sorted(path.read_bytes() for path in home.root.rglob("[!.]*") if path.is_file())

    def check(content):
        file.write_bytes(content)
        try:
            importing.import_home(home, file, unwatched)
        except YatError:
            assert not home.root.exists()
            raise
        assert contents(home) == contents(source)
        shutil.rmtree(home.root)

    def with_another_manifest(chance):
        manifest = json.dumps(damaged_tree(chance, json.loads(members[MANIFEST])))
        return write_zip(BytesIO(), members | {MANIFEST: manifest}).getvalue()

    check(whole)
    fuzz(150, lambda chance: damaged_bytes(chance, whole), check)
    fuzz(100, with_another_manifest, check)
