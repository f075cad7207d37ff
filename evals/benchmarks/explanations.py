"""Fits the offline grader of explanations to a file of graded answers, and scores it on questions left out of the fit.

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

_BATCH, _STEPS, _FOLDS = 16, 25, 10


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
    pairs = [(row.answer, row.keys[0]) for row in rows]
    both_ways = [[scores[pair], scores[pair[1], pair[0]]] for pair in pairs]
    table = np.array([ideas.features(*pairs[n], row.question, both_ways[n]) for n, row in enumerate(rows)])
    labels = np.array([row.label == "correct" for row in rows])
    print(f"WEIGHTS = {tuple(round(float(weight), 3) for weight in fitted(table, labels))}")

    folds = np.array([sha256(row.question.encode()).digest()[0] % _FOLDS for row in rows])
    without = [fitted(table[folds != fold], labels[folds != fold]) for fold in range(_FOLDS)]
    verdicts = [
        (ideas.has_idea(found, list(without[fold])), bool(label))
        for (answer, key), found, fold, label in zip(pairs, table, folds, labels, strict=True)
        if ideas.can_judge(answer, [Idea(about="", says=key)])
    ]
    sure = [(said, label) for said, label in verdicts if said is not None]
    print(f"sure of {len(sure)} of {len(rows)} ({len(sure) / len(rows):.1%})")
    print(f"agrees on {sum(said == label for said, label in sure) / len(sure):.1%} of those")
    print(f"of {labels.sum()} right ones, it passes {sure.count((True, True))} and fails {sure.count((False, True))}")
    print(f"of {len(rows) - labels.sum()} wrong answers, it passes {sure.count((True, False))}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
