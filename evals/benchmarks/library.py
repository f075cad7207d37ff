"""Times lookup beside bm25s in a library of 100,000 pages, and adding one small file to it.

Usage: python evals/benchmarks/library.py [BOOK.pdf]. docs/measurements.md has the figures.

yat is timed from the line written to `yat lookup -` to the line read back, snippets included. bm25s runs in this
process and returns only page numbers.
"""

import json
import random
import re
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import ENVIRONMENT, YAT, chosen_book, empty_home, timed

from yat.evals.lookup.baseline import Baseline
from yat.extract.document import Document
from yat.extract.readers import extract
from yat.text.tokens import sentences

PAGES, QUERIES, ADD_ROUNDS = 100_000, 200, 5
AIM_MS = 25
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


def queries_from(document: Document, chance: random.Random) -> dict[str, list[str]]:
    """Phrases are the book's short headings. Questions are its sentences of 8 to 20 words, after a question word."""
    blocks = [block for page in document.pages if page.role == "body" for block in page.blocks]
    titles = (section.title.lstrip("0123456789.: ") for section in document.sections)
    prose = (sentence.split() for block in blocks if block.kind == "prose" for sentence in sentences(block.text))
    kinds = {
        "short phrases": {title for title in titles if 1 <= len(title.split()) <= 4},
        "full questions": {
            f"Why is it that {' '.join(words).rstrip('.:')}?" for words in prose if 8 <= len(words) <= 20
        },
    }
    return {kind: chance.sample(sorted(found), min(QUERIES, len(found))) for kind, found in kinds.items() if found}


def milliseconds(answer: Callable[[str], object], queries: list[str]) -> list[float]:
    times = []
    for query in queries:
        started = time.perf_counter()
        answer(query)
        times.append(1000 * (time.perf_counter() - started))
    return times


def lookups(home: Path, queries: list[str]) -> list[float]:
    """From a line written to `yat lookup -` to its line read back. The first includes the start of the process."""
    command = [YAT, "lookup", "-", "--limit", "10", "--json", "--home", str(home)]
    with subprocess.Popen(command, env=ENVIRONMENT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        answered = []

        def answer(query: str) -> None:
            assert process.stdin and process.stdout
            process.stdin.write(f"{query}\n".encode())
            process.stdin.flush()
            answered.append(bool(json.loads(process.stdout.readline())))

        times = milliseconds(answer, queries)
    if sum(answered) < 0.9 * len(queries):
        sys.exit("Many queries found nothing, so their times would mean nothing.")
    return times


def add_small_file(home: Path, round_number: int) -> float:
    note = home.with_name(f"note-{round_number}.md")
    note.write_text(f"# Note {round_number}\n\nA swarm leaves the hive with the old queen.\n", encoding="utf-8")
    return timed(YAT, "add", note, "--home", home)


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):7.1f} ms{statistics.quantiles(times, n=20)[-1]:7.1f} ms"


def main() -> None:
    book = chosen_book()
    document, chance = extract(book), random.Random(1)
    books, queries = list(books_from(document, chance)), queries_from(document, chance)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"book-{number}.txt") for number in range(len(books))]
        for file, pages in zip(files, books, strict=True):
            file.write_text("\f".join(pages), encoding="utf-8")
        home = empty_home(Path(folder, "home"))
        built = timed(YAT, "add", *files, "--home", home)
        megabytes = (home / "warehouse" / "yat.duckdb").stat().st_size / 1e6
        print(f"{PAGES:,} pages in {len(books)} variants of {book.name}; a warehouse of {megabytes:.0f} MB", flush=True)
        ours = {kind: lookups(home, asked) for kind, asked in queries.items()}
        rounds = [
            (add_small_file(home, number), add_small_file(empty_home(Path(folder, f"empty-{number}")), number))
            for number in range(ADD_ROUNDS)
        ]
    baseline = Baseline([page for pages in books for page in pages], "english")
    print(f"{'lookup':<24}{'yat median':>10}{'95th':>10}{'bm25s':>10}{'95th':>10}  aim {AIM_MS} ms")
    for kind, asked in queries.items():
        theirs = milliseconds(lambda query: baseline.rank(query, 10), asked)
        verdict = "met" if statistics.median(ours[kind]) <= AIM_MS else "missed"
        print(f"{f'{len(asked)} {kind}':<24}{spread(ours[kind])}{spread(theirs)}  {verdict}")
    print(f"the first lookup, with start-up: {statistics.median(times[0] for times in ours.values()) / 1000:.2f} s")
    there, empty = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(
        f"adding a small file: {there:.2f} s there, {empty:.2f} s in an empty home; building the library: {built:.1f} s"
    )


if __name__ == "__main__":
    main()
