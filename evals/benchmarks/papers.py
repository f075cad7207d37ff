"""Scores how a paper's questions are matched to a book: `python evals/benchmarks/papers.py BOOK TRUTH`.

TRUTH lists the book's exercises, each with its section. They are written out as problem sheets, and matched to the
book's teaching text alone. With another book's TRUTH, `matched` counts those that should have matched nothing.
"""

import json
import sys
from pathlib import Path
from string import ascii_uppercase
from tempfile import TemporaryDirectory
from typing import Any

from yat.extract.readers import extract
from yat.records.kinds import SourceAdded
from yat.warehouse.connection import connect, create_schema
from yat.warehouse.load.sources import ReadSource, insert_sources

_TO_A_SHEET = 20


def _read(path: Path) -> ReadSource:
    return ReadSource(SourceAdded(stem=path.stem, file=path.name, sha256="0" * 64), extract(path), path.stat())


def _sheet(rows: list[dict[str, Any]], path: Path) -> Path:
    lines = ["Problem sheet"]
    for number, row in enumerate(rows, start=1):
        lines.append(f"Question {number}. {row['question']}")
        lines += [f"{mark}) {option}" for mark, option in zip(ascii_uppercase, row["choices"] or (), strict=False)]
    path.write_text("\n\n".join(lines), encoding="utf-8")
    return path


def score(book: Path, truth: Path) -> dict[str, int]:
    rows = [json.loads(line) for line in truth.read_text(encoding="utf-8").splitlines()]
    with TemporaryDirectory() as folder:
        starts = range(0, len(rows), _TO_A_SHEET)
        sheets = [_sheet(rows[start : start + _TO_A_SHEET], Path(folder, f"{start}.txt")) for start in starts]
        create_schema(connection := connect())
        insert_sources(connection, "env", [_read(path) for path in (book, *sheets)], {})
    query = "SELECT stem::INTEGER + number::INTEGER - 1, chapter, section FROM exercises WHERE in_paper"
    found = [(rows[place], chapter, section) for place, chapter, section in connection.execute(query).fetchall()]
    return {
        "questions": len(rows),
        "matched": sum(bool(chapter) for _, chapter, _ in found),
        "right chapter": sum(chapter == str(row["chapter"]) for row, chapter, _ in found),
        "right section": sum(section == row["section"] for row, _, section in found),
    }


if __name__ == "__main__":
    print(json.dumps(score(*map(Path, sys.argv[1:3]))))
