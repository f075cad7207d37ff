"""The consolidate stage: drafts the coming chapters, reads new lessons for facts, and publishes the new records."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from yat.errors import YatError
from yat.home.env.env_file import load_envs
from yat.home.paths import Home
from yat.home.settings import load_settings
from yat.pipeline.drafting import draft_in_each_env
from yat.pipeline.model_jobs import in_each_env
from yat.pipeline.run_ledger import Run
from yat.rules.mastery.doubts import is_often_doubted
from yat.study.drafting.chapter_points import draft_ahead
from yat.study.drafting.course import Course
from yat.study.drafting.question_citations import unplaced_quotes
from yat.study.file_problems import typed_problems
from yat.study.grading.doubted_questions import DoubtedQuestion, doubted_questions
from yat.study.learner import Learner
from yat.study.mastery.scheduler_fit import fit_scheduler
from yat.study.memory.lesson_digest import digest_unread
from yat.study.study import Study
from yat.text.tokens import counted, shorten
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import load_sources
from yat.warehouse.library import Library
from yat.warehouse.load.records import LoadResult, load_and_check
from yat.warehouse.publish import publishing
from yat.warehouse.unpublished_records import appended

_NAMED_LINES = 5

_MOST_DOUBTED = 10


def publish_new_records(run: Run, *, maps_too: bool = True) -> LoadResult:
    """Loads the new records into the warehouse, checks them and publishes. Any step that writes records can call it."""
    with publishing(run.home, run.clock) as staged:
        return load_and_check(staged, run.home, run.checks, maps_too=maps_too)


def reload_journal(run: Run) -> None:
    """Comes first where the whole journal must be read again, or each of the later steps would replay it."""
    with Warehouse(run.home.warehouse).read() as connection:
        if not connection or appended(connection, run.home.tracker):
            return
    run.new_records.append(publish_new_records(run).new_records)
    run.checks.clear()  # they passed, and the last step runs them again


def draft_maps(run: Run) -> None:
    if drafted := draft_in_each_env(run, partial(draft_ahead, unasked=True)):
        run.report.summary.append(f"map: {counted(len(drafted), 'chapter')} drafted")


def fit_reviews(run: Run) -> None:
    warehouse = Warehouse(run.home.warehouse)
    if not warehouse.is_usable():
        return
    with warehouse.held_open():
        fits = fit_scheduler(Learner(run.home, run.clock, warehouse))
    if fits:
        outcome = "fitted to" if any(fit.kept for fit in fits) else "left as it was, since a fit did no better on"
        run.report.summary.append(f"scheduler: {outcome} {counted(fits[0].reviews, 'review')}")


def list_doubted_questions(run: Run) -> None:
    warehouse = Warehouse(run.home.warehouse)
    if not warehouse.is_usable():
        return
    with warehouse.held_open():
        learner = Learner(run.home, run.clock, warehouse)
        for env in learner.envs:
            practice = learner.state.envs[env.name].practice
            if practice.disputed_keys or any(map(is_often_doubted, practice.doubts.values())):
                with suppress(YatError):  # a map that cannot be read has been reported by the steps before
                    run.report.summary += _to_mend(env.name, doubted_questions(Study(learner, env)))


def _to_mend(env: str, listed: list[DoubtedQuestion]) -> list[str]:
    lines = [f"  {number}. {shorten(one.question.prompt, 90)} ({one.why})" for number, one in enumerate(listed, 1)]
    more = [f"  and {len(lines) - _MOST_DOUBTED} more"] * (len(lines) > _MOST_DOUBTED)
    heading = f"questions to mend in {env}, which /disputed lists too:"
    return [heading, *lines[:_MOST_DOUBTED], *more] if lines else []


def extract_facts(run: Run) -> None:
    """Rules need no step of their own: their facts are part of the fold."""
    has_model = load_settings(run.home).provider != "none"
    if has_model and (counts := in_each_env(run, digest_unread, active_only=False)):
        run.report.summary.append(f"memory: {counted(sum(counts), 'fact')} from {counted(len(counts), 'lesson')}")


def publish_records(run: Run) -> None:
    with publishing(run.home, run.clock) as staged:
        loaded = load_and_check(staged, run.home, run.checks)
        ((open_misses,),) = staged.execute("SELECT count(*) FROM mistakes WHERE closed IS NULL").fetchall()
    bad = loaded.quarantined
    outcomes = [counted(loaded.new_records + sum(run.new_records), "new record"), counted(open_misses, "open mistake")]
    outcomes += [counted(len(bad), "unreadable line")] * bool(bad)
    run.report.summary.append(f"consolidate: {', '.join(outcomes)}; {loaded.checks_passed} checks passed")
    run.report.warnings += [
        f"Could not read tracker/{line.file} line {line.line}: {line.reason}" for line in bad[:_NAMED_LINES]
    ]
    if len(bad) > _NAMED_LINES:
        run.report.warnings.append("`yat sql 'FROM quarantine'` lists the rest.")
    run.report.warnings += [line for line in dict.fromkeys(_env_problems(run.home)) if line not in run.report.warnings]


def _env_problems(home: Home) -> Iterator[str]:
    envs, problems = load_envs(home)
    yield from problems
    yield from typed_problems(home, envs)
    warehouse = Warehouse(home.warehouse)
    folds = load_sources(home, warehouse, [env.name for env in envs])
    for env in envs:
        removed = folds[env.name].course.removed_stems()
        try:
            unplaced = unplaced_quotes(Course(env, Library(env.name, warehouse.read), []), removed)
        except YatError as error:
            yield str(error)
            continue
        for quote in unplaced:
            yield f"{env.folder / 'map.toml'}: no passage has the quote {quote!r}, so its question cites no page."
