"""For a nightly run over a school: the folder that its workers share, the run of one home, and the report on all."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from yat import __version__
from yat.errors import YatError, describe
from yat.home.settings import Clock, Settings
from yat.school.homes import School
from yat.sources.shared_extractions import SharedExtractions

DEFAULT_TIMEOUT_SECONDS = 7200  # several jobs may each wait twenty minutes for a batch

# The run's own values of these hold for every home. The API key is not among them: a worker has its own.
_PASSED_ON = (
    "YAT_NOW",
    "YAT_PROVIDER",
    "YAT_MODEL",
    "YAT_BASE_URL",
    "YAT_DRAFTING",
    "YAT_WHISPER_MODEL",
    "YAT_DEBUG",
    "TZ",
)
_RUN = "run-"
_NAMED_FAILURES = 20


@dataclass
class HomeReport:
    """How the run went in one home."""

    home: str
    summary: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    published: bool = False
    reused: int = 0  # sources that had been extracted already
    worker: str | None = None  # host and process id
    was_cut_short: bool = False  # so that another try may do better

    def as_json(self) -> dict[str, Any]:
        fields = {name: value for name, value in asdict(self).items() if name != "was_cut_short"}
        return {"home": self.home, "status": "failed" if self.problems else "completed", **fields}


@dataclass
class SchoolReport:
    outcomes: list[HomeReport]
    extracted: int

    @property
    def failed(self) -> list[str]:
        return [outcome.home for outcome in self.outcomes if outcome.problems]

    def failure(self) -> str:
        names = ", ".join(self.failed[:_NAMED_FAILURES]) + ", and more" * (len(self.failed) > _NAMED_FAILURES)
        return f"{len(self.failed)} of {len(self.outcomes)} failed: {names}."


@dataclass(frozen=True)
class SchoolRun:
    """Its folder lasts as long as the run, so that no learner's text stays outside their home."""

    school: School
    id: str

    @property
    def folder(self) -> Path:
        return self.school.own / f"{_RUN}{self.id}"

    @property
    def extractions(self) -> Path:
        return self.folder / "extractions"

    @property
    def plan(self) -> Path:
        return self.folder / "plan.json"

    def count_extractions(self) -> int:
        return SharedExtractions(self.extractions).count()

    def variables(self) -> dict[str, str]:
        """The variables for a worker's environment. If the worker is unfit, a YatError's message follows its name."""
        try:
            plan = json.loads(self.plan.read_bytes())
        except OSError as error:
            raise YatError(
                f"cannot read {self.folder} ({error.strerror}). Every worker needs {self.school.root} at that "
                "same path, as the same user."
            ) from None
        if plan["version"] != __version__:
            raise YatError(f"has yat {__version__}, and this run has {plan['version']}. Install the same one.")
        return dict(plan["variables"])


@contextmanager
def school_run(school: School) -> Iterator[SchoolRun]:
    Clock.of(Settings())  # a wrong YAT_NOW is no fault of any home
    school.create()
    lock = FileLock(school.lock, timeout=1)
    try:
        lock.acquire()
    except Timeout:
        raise YatError(f"Another run over {school.root} is going. Let it end, or stop it.") from None
    try:
        _remove_runs(school)  # of one that was killed
        run = SchoolRun(school, f"{os.getpid()}-{secrets.token_hex(4)}")
        run.folder.mkdir(mode=0o700)
        variables = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        run.plan.write_text(json.dumps({"version": __version__, "variables": variables}), encoding="utf-8")
        yield run
    finally:
        _remove_runs(school)
        lock.release()


def is_going(school: School) -> bool:
    try:
        with FileLock(school.lock, timeout=0):
            return False
    except Timeout:
        return True


def clear_up(school: School) -> None:
    """Removes the folder of a run that was killed, unless another run has begun."""
    with suppress(Timeout), FileLock(school.lock, timeout=1):
        _remove_runs(school)


def abandon(school: School) -> None:
    """Removes the run of this process, which is about to be killed."""
    _remove_runs(school, f"{os.getpid()}-*")


def _remove_runs(school: School, ids: str = "*") -> None:
    for folder in school.own.glob(_RUN + ids):
        (folder / "plan.json").unlink(missing_ok=True)  # which tells the workers' processes to end
        shutil.rmtree(folder, ignore_errors=True)  # one that is still writing removes the rest


def run_home(run: SchoolRun, name: str, patience: float) -> HomeReport:
    """Waits `patience` seconds for another run in that home. Any failure is in the outcome."""
    # Only a worker's own process needs these, and they take seconds to load.
    from yat.pipeline.nightly import run_nightly
    from yat.pipeline.run_ledger import ANY_RUN, report_despite
    from yat.warehouse.flow_runs import lock_if_free

    shared = SharedExtractions(run.extractions)
    try:
        (run.school.root / name).stat()  # taking a lock would make a home that has gone anew
        home = run.school.home(name)
        with lock_if_free(home, ANY_RUN, patience) as is_free:
            if not is_free:
                return HomeReport(name, problems=["Another run is going in this home."], was_cut_short=True)
    except OSError as error:
        return HomeReport(name, problems=[describe(error)])
    report = report_despite(lambda: run_nightly(home, shared))
    return HomeReport(name, report.summary, report.warnings, report.problems, report.published, shared.reused)
