"""Measures how far a judge agrees with labels beyond chance, and says whether that is enough for it to count."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from yat.records.kinds import Confusion

Pair = tuple[bool, bool]  # whether the label passes a reply, and whether the judge does

MIN_KAPPA = 0.6
MIN_LABELS = 40
MIN_OF_EACH = 10  # passes and fails: among fewer, one lucky verdict moves kappa by 0.1 or more
MAX_UNSCORED = 0.1  # or a judge could pass by answering only on the easy replies
_RESAMPLES = 1000


def confusion(pairs: Iterable[Pair]) -> Confusion:
    count = Counter(pairs)
    return Confusion(
        both_pass=count[True, True],
        only_label_passes=count[True, False],
        only_judge_passes=count[False, True],
        both_fail=count[False, False],
    )


def kappa(table: Confusion) -> float | None:
    """Cohen's kappa. None where chance alone would agree on every reply."""
    a, b, c, d = table.both_pass, table.only_label_passes, table.only_judge_passes, table.both_fail
    beyond_chance = (a + b) * (b + d) + (a + c) * (c + d)
    return 2 * (a * d - b * c) / beyond_chance if beyond_chance else None


def interval(groups: Sequence[Sequence[Pair]], draw: Callable[[int], int]) -> tuple[float, float] | None:
    """A 95% bootstrap interval. Replies to one conversation are alike, so each is a group that is drawn whole.

    `draw(n)` gives a random number below n. None with a single group, which has no spread to show.
    """
    if len(groups) < 2:
        return None
    samples = ((pair for _ in groups for pair in groups[draw(len(groups))]) for _ in range(_RESAMPLES))
    kappas = sorted(value for sample in samples if (value := kappa(confusion(sample))) is not None)
    tail = len(kappas) // 40
    return (kappas[tail], kappas[-1 - tail]) if kappas else None


def shortfall(table: Confusion, unscored: int) -> str:
    """Why the judge does not count, or "" if it does."""
    passes, fails = table.both_pass + table.only_label_passes, table.both_fail + table.only_judge_passes
    scored, value = passes + fails, kappa(table)
    faults = {
        f"over {MAX_UNSCORED:.0%} unscored": unscored > MAX_UNSCORED * (scored + unscored),
        f"fewer than {MIN_LABELS} scored labels": scored < MIN_LABELS,
        f"fewer than {MIN_OF_EACH} labelled passes": scored >= MIN_LABELS and passes < MIN_OF_EACH,
        f"fewer than {MIN_OF_EACH} labelled fails": scored >= MIN_LABELS and fails < MIN_OF_EACH,
        f"kappa below {MIN_KAPPA}": value is not None and value < MIN_KAPPA,
    }
    return ", ".join(fault for fault, holds in faults.items() if holds)
