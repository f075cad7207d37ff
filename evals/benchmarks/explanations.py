"""Fits the offline grader of explanations on half of a file's questions, and scores it on the other half.

    python evals/benchmarks/explanations.py short-answers.jsonl scores.jsonl

It needs the `explanations` extra. The model's scores are kept in the second file, so only the first run is slow.
"""

import json
import sys
from hashlib import sha256
from pathlib import Path

import numpy as np

from yat.evals.input_files import ShortAnswer, read_rows
from yat.model.entailment import log_chances
from yat.records.kinds import Idea
from yat.rules.grading import ideas

_BATCH, _STEPS = 16, 25


def scores_of(rows: list[ShortAnswer], kept: Path) -> dict[tuple[str, str], tuple[float, float]]:
    lines = kept.read_text().splitlines() if kept.exists() else []
    scores = {(one, other): (follows, denies) for one, other, follows, denies in map(json.loads, lines)}
    pairs = {pair for row in rows for pair in ((row.answer, row.keys[0]), (row.keys[0], row.answer))}
    missing = sorted(pairs - scores.keys(), key=lambda pair: len("".join(pair)))
    with kept.open("a") as file:
        for batch in (missing[start : start + _BATCH] for start in range(0, len(missing), _BATCH)):
            for pair, found in zip(batch, log_chances(batch), strict=True):
                scores[pair] = found
                print(json.dumps([*pair, *found]), file=file)
    return scores


def fitted(table: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Logistic regression with a light penalty, by Newton's method."""
    weights = np.zeros(table.shape[1])
    for _ in range(_STEPS):
        chances = 1 / (1 + np.exp(-table @ weights))
        curvature = table.T * (chances * (1 - chances)) @ table + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, table.T @ (chances - labels) + weights)
    return weights


def main(file: Path, kept: Path) -> None:
    rows = read_rows(file, ShortAnswer)
    scores = scores_of(rows, kept)
    tuning = [row for row in rows if sha256(row.question.encode()).digest()[0] % 2 == 0]
    table = [
        ideas.features(row.answer, key, row.question, [scores[row.answer, key], scores[key, row.answer]])
        for row in tuning
        for key in row.keys[:1]
    ]
    weights = fitted(np.array(table), np.array([row.label == "correct" for row in tuning]))
    print(f"WEIGHTS = {tuple(round(float(weight), 3) for weight in weights)}")

    unseen, sure = [row for row in rows if sha256(row.question.encode()).digest()[0] % 2], []
    for row in unseen:
        wanted = [Idea(about="", says=row.keys[0])]
        if ideas.can_judge(row.answer, wanted):
            quotes = ideas.ideas_met(row.answer, wanted, row.question, lambda pairs: [scores[pair] for pair in pairs])
            sure += [(all(quotes), row.label == "correct")] if quotes else []
    right = sum(row.label == "correct" for row in unseen)
    print(f"With the weights in yat, on {len({row.question for row in unseen})} unseen questions:")
    print(f"sure of {len(sure)} of {len(unseen)} ({len(sure) / len(unseen):.1%})")
    print(f"agrees on {sum(said == label for said, label in sure) / len(sure):.1%} of those")
    print(f"calls {sure.count((False, True))} of {right} right answers wrong")
    print(f"passes {sure.count((True, False))} of {len(unseen) - right} wrong answers")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
