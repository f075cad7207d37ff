"""Fits FSRS to the earlier reviews of an Anki log as nightly does, and prints the log loss on the later ones.

Usage: python evals/benchmarks/scheduler.py LOG.csv

The log has the columns card_id, review_rating (1 is a miss) and review_time.
"""

import csv
import sys
import time
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from yat.rules.scheduling.fitting import fit
from yat.rules.scheduling.intervals import Review


def main(log: Path) -> None:
    histories = defaultdict[str, list[Review]](list)
    with log.open(newline="") as file:
        for row in sorted(csv.DictReader(file), key=lambda row: row["review_time"]):
            day = datetime.fromisoformat(row["review_time"]).date()
            histories[row["card_id"]].append(Review(day, row["review_rating"] != "1"))
    started = time.perf_counter()
    fitted = fit(list(histories.values()), ())
    print(f"{len(histories):,} cards and {fitted.reviews:,} reviews, fitted in {time.perf_counter() - started:.1f} s")
    print(f"Log loss: {fitted.loss_before} with the defaults, and {fitted.loss_after} fitted")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
