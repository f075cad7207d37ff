"""Reads and updates the baselines: one for no model, and one for each model. A home's own overrides the shipped one."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from pydantic import Field

from yat.errors import YatError
from yat.evals.regression.results import SuiteRun
from yat.home.edited_files import Typed, read_toml, validate
from yat.home.harness.eval_cases import OWN, OwnCases
from yat.home.harness.prompts import own_harness
from yat.home.paths import Home, bundled, is_checkout, write_whole
from yat.rules.evals.regressions import CaseOutcome

_HEADER = "# Written by `yat evals run --update-baseline`.\n\n[cases]\n"


class _Stored(Typed):
    cases: dict[str, CaseOutcome] = Field(default_factory=dict)


class Baseline:
    """`is_chosen` says which cases a run is about. The entries of the others are neither compared nor changed."""

    def __init__(self, home: Home, model: str | None, is_chosen: Callable[[str], bool] = lambda case: True) -> None:
        name = "model-" + re.sub(r"[^\w.-]+", "-", model) + ".toml" if model else "no-model.toml"
        self._shipped, self._own = shipped_baselines() / name, OwnCases(home).folder / "baselines" / name
        self._home, self._is_chosen = home, is_chosen
        self._edits_shipped = is_checkout() and not own_harness()

    def read(self) -> dict[str, CaseOutcome]:
        own = {case: entry for case, entry in _read(self._own).items() if self._file_of(case) == self._own}
        return {case: entry for case, entry in (_read(self._shipped) | own).items() if self._is_chosen(case)}

    def update(self, run: SuiteRun) -> list[Path]:
        """Returns the files that changed. An unscored case keeps what it had."""
        if run.counts["error"]:
            raise YatError("Some cases could not be graded, so the baseline stays as it was.")
        before, changed = self.read(), []
        scored = {case: before.get(case) if now.status == "unscored" else now for case, now in run.standings.items()}
        for path in (self._shipped, self._own):
            stored = _read(path)
            kept = {case: e for case, e in stored.items() if not self._is_chosen(case) or self._file_of(case) != path}
            entries = kept | {case: entry for case, entry in scored.items() if entry and self._file_of(case) == path}
            if entries != stored:
                if path == self._own:
                    self._home.create()
                _write(path, entries)
                changed.append(path)
        return changed

    def _file_of(self, case: str) -> Path:
        """A learner's own cases never reach a checkout, and a wheel's files are replaced by an upgrade."""
        return self._shipped if self._edits_shipped and not case.startswith(OWN) else self._own


def shipped_baselines() -> Path:
    return bundled() / "evals" / "baselines"


def _read(path: Path) -> dict[str, CaseOutcome]:
    return validate(_Stored, read_toml(path), path).cases if path.exists() else {}


def _write(path: Path, entries: Mapping[str, CaseOutcome]) -> None:
    """A line for each case, so that a diff shows just what changed."""
    lines = []
    for case, entry in sorted(entries.items()):
        fields = ", ".join(f"{name} = {json.dumps(value)}" for name, value in entry.model_dump().items() if value != ())
        lines.append(f"{json.dumps(case, ensure_ascii=False)} = {{ {fields} }}\n")
    write_whole(path, (_HEADER + "".join(lines)).encode())
