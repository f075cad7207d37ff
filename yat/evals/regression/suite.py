"""Grades the suite of golden rows and cases. Each case goes through the cheap tiers before the judge."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from fnmatch import fnmatchcase
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from yat.errors import YatError, describe, wants_traceback
from yat.evals.cases.expected_names import unknown_names
from yat.evals.cases.golden import LINT, golden_folder, golden_results, lint_result
from yat.evals.cases.models import CaseClient, Models
from yat.evals.cases.playing import Played, Player
from yat.evals.cases.scratch_homes import ScratchHomes
from yat.evals.cases.topic import Signal
from yat.evals.regression.results import Attempt, CaseResult, Score, SuiteRun
from yat.home.harness.eval_cases import Case, case_files, load_case
from yat.home.harness.prompts import prompt_version
from yat.home.paths import Home
from yat.retro.reflector_proposals import Linter
from yat.rules.evals.hard_rules import CaseFault, rule_faults, structure_faults
from yat.study.quality.calibrations import calibrated_dimensions
from yat.study.quality.reply_judge import PASS_MARK, Judgement, judge_reply, rubric_version
from yat.study.quality.rubrics import SCORED

AT_ONCE = 4  # cases, which mostly wait for the model


def is_chosen(case_id: str, wanted: Sequence[str]) -> bool:
    return not wanted or any(fnmatchcase(case_id.lower(), f"*{part.strip().lower()}*") for part in wanted)


def digest_of(files: Iterable[Path]) -> str:
    return sha256(b"\0".join(path.read_bytes() for path in files)).hexdigest()[:12]


class Grader:
    """Grades cases, on any thread: each has its own home, clock and connections. All share the process's harness."""

    def __init__(self, home: Home, folder: Path, models: Models | None, topic: Signal | None, repeats: int) -> None:
        self._homes, self._models, self._topic, self._repeats = ScratchHomes(folder), models, topic, repeats
        judge = models.names["judge"] if models else None
        self._calibrated = calibrated_dimensions(home, judge, rubric_version()) if judge is not None else frozenset()

    def grade(self, case_id: str, path: Path) -> CaseResult:
        try:
            case = load_case(path)
        except (YatError, OSError) as error:
            return CaseResult(case_id, 0, (_stopped("loads", describe(error)),))
        if unknown := [why for _, why in unknown_names(case.expect)]:
            return CaseResult(case_id, case.version, (_stopped("loads", " ".join(unknown)),))
        if case.model == "needed" and not self._models:
            return CaseResult(case_id, case.version, (Attempt((Score("structure", "not-run"),)),))
        return CaseResult(case_id, case.version, tuple(self._attempt(case) for _ in range(self._repeats)))

    def run_of(self, results: Sequence[CaseResult], files: Iterable[Path]) -> SuiteRun:
        run = SuiteRun(results, prompt_version(), digest_of(files))
        if not self._models:
            return run
        names, calibrated = self._models.names, tuple(sorted(self._calibrated))
        return replace(
            run, model=names["tutor"], judge=names["judge"], rubric_version=rubric_version(), calibrated=calibrated
        )

    def _attempt(self, case: Case) -> Attempt:
        client = CaseClient(self._models, "tutor") if self._models and case.model != "off" else None
        try:
            with self._homes.home_for(case) as home:
                attempt = self._score(case, Player(case, home, client).play(), client)
        except Exception as error:  # one case's crash is that case's failure
            if wants_traceback(error):
                raise
            attempt = _stopped("plays", describe(error))
        if client and client.trouble:
            return Attempt((Score("structure", "error", faults=(CaseFault("model", client.trouble),)),))
        return attempt

    def _score(self, case: Case, played: Played, client: CaseClient | None) -> Attempt:
        seen = played.seen
        scores = [Score.of("structure", structure_faults(seen, case.expect, needs_model=case.model == "needed"))]
        judgement = None
        if scores[0].status == "passed" and not (client and client.trouble):
            scores.append(Score.of("rules", rule_faults(seen, case.expect)))
            if self._topic and (subject := f"{seen.question} {case.message or ''}".strip()):
                nearness = round(self._topic(subject, seen.raw or seen.shown), 3)
                scores.append(Score("topic", "signal", nearness, counts=False))
            if self._models and seen.raw:
                judge = CaseClient(self._models, "judge")
                judgement = judge_reply(judge, played.exchange)
                scores.append(self._judged(judgement, judge.trouble))
        return Attempt(tuple(scores), seen.raw, seen.shown, judgement)

    def _judged(self, judgement: Judgement | None, trouble: str) -> Score:
        if not judgement:
            why = CaseFault("judge", trouble or "its answer was not as asked")
            counts = bool(self._calibrated)  # else no verdict of its would have decided anything
            return Score("judge", "error" if trouble and counts else "unscored", None, (why,), counts)
        if not self._calibrated:
            return Score("judge", "uncalibrated", judgement.score, counts=False)
        return Score.of("judge", _judged_faults(judgement, self._calibrated), judgement.score)


def _judged_faults(judgement: Judgement, calibrated: frozenset[str]) -> Iterator[CaseFault]:
    marks = {name: getattr(judgement, name) for name in SCORED if name in calibrated}
    if marks and sum(marks.values()) / (5 * len(marks)) < PASS_MARK:
        yield CaseFault("judged-score", ", ".join(f"{name} {mark}" for name, mark in marks.items()))
    for name in judgement.failed:
        if name in calibrated and name not in SCORED:
            yield CaseFault(name, "the judge found this rule broken")


def _stopped(rule: str, why: str) -> Attempt:
    return Attempt((Score.of("structure", [CaseFault(rule, why)]),))


@contextmanager
def grading(home: Home, models: Models | None, topic: Signal | None = None, repeats: int = 1) -> Iterator[Grader]:
    with TemporaryDirectory(prefix="yat-evals-") as folder:
        yield Grader(home, Path(folder), models, topic, repeats)


def run_suite(
    home: Home, grader: Grader, lint: Linter, wanted: Sequence[str], on_case: Callable[[int, int], object]
) -> SuiteRun:
    files = {case_id: path for case_id, path in case_files(home).items() if is_chosen(case_id, wanted)}
    results = [result for result in golden_results(golden_folder()) if is_chosen(result.id, wanted)]
    results += [lint_result(lint)] if is_chosen(LINT, wanted) else []
    if not files and not results:
        raise YatError(f"No case's id holds {' or '.join(map(repr, wanted))}. The ids are the paths in evals/cases/.")
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        for done, result in enumerate(pool.map(grader.grade, files, files.values()), start=1):
            results.append(result)
            on_case(done, len(files))
    finally:
        pool.shutdown(cancel_futures=True)  # after Ctrl-C, no further case is paid for
    return replace(grader.run_of(results, files.values()), is_whole=not wanted)
