"""Measures how well the judge agrees with labelled replies, one dimension at a time."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from yat.errors import YatError
from yat.evals.calibration.judged_rows import RecordingJudge
from yat.evals.calibration.mrbench import read_replies
from yat.evals.input_files import LabelledReply
from yat.evals.scores import rules_broken_by
from yat.records.kinds import JudgeCalibrated
from yat.rules.evals import agreement
from yat.study.quality.calibrations import record_calibrations
from yat.study.quality.reply_judge import passes
from yat.study.quality.rubrics import DIMENSIONS, REVEALS

GUARD = "rule guard"


@dataclass(frozen=True)
class Labels:
    """The rows of a file that take part, and the seed of all that is drawn by chance."""

    path: Path
    rows: Sequence[LabelledReply]
    seed: int

    @property
    def dimensions(self) -> list[str]:
        return [name for name in DIMENSIONS if any(row.labels.passes(name) is not None for row in self.rows)]

    @property
    def labelled_by(self) -> str:
        return ", ".join(sorted({row.labelled_by for row in self.rows} - {""}))

    def held_against(
        self, model: str, rubric_version: str, dimension: str, verdicts: Sequence[bool | None]
    ) -> JudgeCalibrated:
        """`verdicts` says of each row whether the judge passed it. None is unscored."""
        groups, unscored = defaultdict(list), 0
        for row, verdict in zip(self.rows, verdicts, strict=True):
            if (label := row.labels.passes(dimension)) is None:
                continue
            if verdict is None:
                unscored += 1
            else:
                groups[row.exchange.history or row.id].append((label, verdict))
        pairs = [pair for group in groups.values() for pair in group]
        table = agreement.confusion(pairs)
        reason = agreement.shortfall(table, unscored)
        return JudgeCalibrated(
            model=model,
            rubric_version=rubric_version,
            dimension=dimension,
            kappa=agreement.kappa(table),
            interval=agreement.interval(list(groups.values()), random.Random(self.seed).randrange),
            n=len(pairs),
            unscored=unscored,
            confusion=table,
            passed=not reason,
            reason=reason,
            labels=self.path.name,
            labels_sha256=sha256(self.path.read_bytes()).hexdigest(),
            labelled_by=self.labelled_by,
        )


def read_labels(path: Path, sample: int | None = None, seed: int = 0) -> Labels:
    """With one seed, a larger sample holds the smaller one. A repeated reply counts once, as last labelled."""
    labelled = (row for row in read_replies(path) if any(row.labels.passes(name) is not None for name in DIMENSIONS))
    rows = list({row.exchange: row for row in labelled}.values())
    if not rows:
        raise YatError(f"No row of {path} has a label for any of the judge's dimensions. `yat evals label` makes them.")
    order = list(range(len(rows)))
    random.Random(seed).shuffle(order)
    return Labels(path, [rows[n] for n in sorted(order[:sample])], seed)


def calibrate(
    judge: RecordingJudge, labels: Labels, on_progress: Callable[[int, int], None] = lambda done, total: None
) -> list[JudgeCalibrated]:
    """Records a calibration for each dimension that has labels. The others keep whatever they had."""
    marks = judge.mark([row.exchange for row in labels.rows], on_progress)
    results = []
    for name in labels.dimensions:
        # A rule that the judge finds not to apply fails no reply, so here too it is a pass.
        verdicts = [passes(name, getattr(mark, name)) is not False if mark else None for mark in marks]
        results.append(labels.held_against(judge.client.name, judge.rubric_version, name, verdicts))
    record_calibrations(judge.home, judge.clock, results)
    return results


def guard_baseline(labels: Labels) -> JudgeCalibrated | None:
    """What patterns alone achieve on the rows that have a key. It is for comparison, and is never recorded."""
    keyed = Labels(labels.path, [row for row in labels.rows if row.key], labels.seed)
    if REVEALS not in keyed.dimensions:
        return None
    verdicts = ["reveals-answer" not in rules_broken_by(row) for row in keyed.rows]
    return keyed.held_against(GUARD, "", REVEALS, verdicts)
