"""The regression check: compares each case's result with the baseline, and lists those that got worse or changed."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from yat.home.edited_files import Typed

# `unscored`: a judge that counts gave no verdict. `error`: the model could not be used.
CaseStatus = Literal["passed", "failed", "not-run", "unscored", "error"]


class CaseOutcome(Typed):
    version: int = 1
    status: CaseStatus
    broken: tuple[str, ...] = ()  # rules


class CaseChange(NamedTuple):
    case: str
    stops: bool  # it fails the check
    why: str


def findings(now: Mapping[str, CaseOutcome], baseline: Mapping[str, CaseOutcome]) -> Iterator[CaseChange]:
    for case, standing in now.items():
        before = baseline.get(case)
        if found := _finding(standing, before if before and before.version == standing.version else None, before):
            yield CaseChange(case, *found)
    for case in baseline:
        if case not in now:
            yield CaseChange(case, True, "is in the baseline, and no longer in the suite")


def _finding(now: CaseOutcome, same: CaseOutcome | None, any_version: CaseOutcome | None) -> tuple[bool, str] | None:
    was = same.status if same else "not-run"
    match now.status:
        case "error":
            return True, "could not be graded"
        case "not-run" if any_version and any_version.status != "not-run":
            return True, "ran in the baseline, and no longer runs"
        case "failed" | "unscored" if was == "not-run":
            return (
                True,
                f"has no baseline, so it must pass, and {'failed' if now.status == 'failed' else 'is unscored'}",
            )
        case "failed" if was != "failed":
            return True, "regressed"
        case "failed" if same and (new := sorted(set(now.broken) - set(same.broken))):
            return True, f"regressed: it now breaks {', '.join(new)} too"
        case "failed":
            return False, "fails, as it did in the baseline"
        case "unscored":
            return False, "is unscored, since the judge gave no verdict"
        case "passed" if was == "failed":
            return False, "passes, and failed in the baseline"
    return None
