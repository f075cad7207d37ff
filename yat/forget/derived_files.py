"""Finds the traces, eval cases, reports and diagrams that may repeat what is erased. Each is deleted whole."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from yat.forget.target import Target
from yat.home.harness.eval_cases import OwnCases
from yat.home.paths import Home
from yat.records import kinds
from yat.records.record import Record
from yat.study.quality.traces import trace_files
from yat.study.research.saved_files import files_from_lessons, files_from_source


def derived_files_of(home: Home, target: Target, gone: Sequence[Record]) -> Iterator[Path]:
    yield from _traces(home, target, gone)
    cases = OwnCases(home)
    quoting = cases.quoting({target.name, *(record.id for record in gone)})
    yield from quoting
    if quoting and cases.plugin.is_dir():
        yield cases.plugin
    if target.what == "source" and target.env:
        yield from files_from_source(home.envs / target.env, target.name)
    elif target.what == "lesson":
        for folder in home.envs.glob("*"):
            yield from files_from_lessons(folder, [target.name])


def _traces(home: Home, target: Target, gone: Sequence[Record]) -> Iterator[Path]:
    """A lesson is given memory of those before it, and the profile reaches every env."""
    if target.what == "env" and (home.traces / target.name).is_dir():
        yield home.traces / target.name
    envs = {target.env, *(record.env for record in gone)}
    is_shared = any(isinstance(record.data, kinds.ProfileProposed | kinds.PreferenceStated) for record in gone)
    since = target.name if target.what == "lesson" else ""
    yield from (path for path in trace_files(home) if path.stem >= since and (is_shared or path.parent.name in envs))
