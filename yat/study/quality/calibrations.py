"""Stores and reads the judge's calibrations, which say on which dimensions its verdicts count in this home."""

from collections.abc import Iterable

from yat.home.paths import Home
from yat.records.journal import Clock, Journal
from yat.records.kinds import JudgeCalibrated
from yat.records.scan import read_journal

_FILES = "calibration"


def record_calibrations(home: Home, clock: Clock, calibrations: Iterable[JudgeCalibrated]) -> None:
    journal = Journal(home.tracker, clock, _FILES)
    for calibration in calibrations:
        journal.append(calibration)


def latest_calibrations(home: Home, model: str, rubric_version: str) -> dict[str, JudgeCalibrated]:
    """The latest for each dimension. It reads only their own journal files, so any thread may ask."""
    found = (record.data for record in read_journal(home.tracker, f"{_FILES}-"))
    return {
        data.dimension: data
        for data in found
        if isinstance(data, JudgeCalibrated) and (data.model, data.rubric_version) == (model, rubric_version)
    }


def calibrated_dimensions(home: Home, model: str, rubric_version: str) -> frozenset[str]:
    return frozenset(name for name, latest in latest_calibrations(home, model, rubric_version).items() if latest.passed)
