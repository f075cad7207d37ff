"""Times lookup beside bm25s in a library of 100,000 pages.

yat is timed from the line written to `yat lookup -` to the line read back, snippets included. bm25s runs in this
process and returns only page numbers.
"""

import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from library import books_from, home_with
from timing import ENVIRONMENT, YAT, in_turns

from yat.evals.lookup.baseline import Baseline
from yat.extract.document import Document
from yat.extract.readers import extract
from yat.text.tokens import sentences

QUERIES, HITS, ROUNDS = 200, 10, 5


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


def median_ms(answer: Callable[[str], object], queries: list[str]) -> float:
    times = []
    for query in queries:
        started = time.perf_counter()
        answer(query)
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def lookup_times(folder: Path, book: Path) -> dict[str, tuple[float, float]]:
    """For each kind of query, the milliseconds of yat and of bm25s."""
    document, chance = extract(book), random.Random(1)
    books, queries = list(books_from(document, chance)), queries_from(document, chance)
    home = home_with(books, folder)
    baseline = partial(Baseline([page for pages in books for page in pages], "english").rank, limit=HITS)
    command = [YAT, "lookup", "-", "--limit", str(HITS), "--json", "--home", str(home)]
    with subprocess.Popen(command, env=ENVIRONMENT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def lookup(query: str) -> bool:
            assert process.stdin and process.stdout
            process.stdin.write(f"{query}\n".encode())
            process.stdin.flush()
            return bool(json.loads(process.stdout.readline()))

        if any(sum(map(lookup, asked)) < 0.9 * len(asked) for asked in queries.values()):
            sys.exit("Many queries found nothing, so their times would mean nothing.")
        return {
            f"{len(asked)} {kind}": in_turns(
                partial(median_ms, lookup, asked), partial(median_ms, baseline, asked), ROUNDS
            )
            for kind, asked in queries.items()
        }
