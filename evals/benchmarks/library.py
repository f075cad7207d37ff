"""Times building a library of 100,000 pages, its first lookup, and adding one small file to it.

Usage: python evals/benchmarks/library.py [BOOK.pdf]. docs/measurements.md has the figures.
"""

import random
import re
import statistics
import string
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from timing import YAT, chosen_book, empty_home, timed

from yat.extract.document import Document
from yat.extract.readers import extract

PAGES, ROUNDS = 100_000, 5
RARE_USES = 5  # a word that the book uses no more often stands for a name or a term of its own
OWN_SHARE = 0.5  # of those, which each copy spells differently
WORD = re.compile(r"([A-Za-z]{4,})")


def books_from(document: Document, chance: random.Random) -> Iterator[list[str]]:
    """Copies that share their common words, as books on one subject do, and each bring rare ones of their own."""
    pages = [WORD.split(page.text) for page in document.pages if page.role == "body"]
    uses = Counter(word for pieces in pages for word in pieces[1::2])
    rare = [word for word, count in uses.items() if count <= RARE_USES]
    for start in range(0, PAGES, len(pages)):
        own = chance.sample(rare, int(OWN_SHARE * len(rare)))
        spelt = {word: word[0] + "".join(chance.choices(string.ascii_lowercase, k=len(word) - 1)) for word in own}
        yield ["".join(map(spelt.get, pieces, pieces)) for pieces in pages[: PAGES - start]]


def home_with(books: list[list[str]], folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    files = [folder / f"book-{number}.txt" for number in range(len(books))]
    for file, pages in zip(files, books, strict=True):
        file.write_text("\f".join(pages), encoding="utf-8")
    home = empty_home(folder / "home")
    timed(YAT, "add", *files, "--home", home)
    return home


def add_small_file(home: Path, round_number: int) -> float:
    note = home.with_name(f"note-{round_number}.md")
    note.write_text(f"# Note {round_number}\n\nA swarm leaves the hive with the old queen.\n", encoding="utf-8")
    return timed(YAT, "add", note, "--home", home)


def main() -> None:
    book = chosen_book()
    books = list(books_from(extract(book), random.Random(1)))
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        home = home_with(books, Path(folder))
        built, megabytes = time.perf_counter() - started, (home / "warehouse" / "yat.duckdb").stat().st_size / 1e6
        print(f"{PAGES:,} pages in {len(books)} variants of {book.name}: built in {built:.1f} s, {megabytes:.0f} MB")
        first = statistics.median(timed(YAT, "lookup", "example", "--home", home) for _ in range(ROUNDS))
        print(f"the first lookup, with start-up: {first:.2f} s")
        rounds = [
            (add_small_file(home, number), add_small_file(empty_home(Path(folder, f"empty-{number}")), number))
            for number in range(ROUNDS)
        ]
    there, empty = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"adding a small file: {there:.2f} s there, {empty:.2f} s in an empty home")


if __name__ == "__main__":
    main()
