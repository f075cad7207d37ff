"""The consolidate stage: drafts the coming chapters, reads new lessons for facts, and judges a sample of replies."""

from collections.abc import Iterable, Iterator

from yat.errors import YatError
from yat.pipeline.model_jobs import EnvJobs, EnvResult, gathered
from yat.pipeline.run_ledger import RunReport
from yat.records.kinds import ReplyJudged
from yat.study.drafting.chapter_points import draft_ahead
from yat.study.drafting.course import Course
from yat.study.drafting.question_citations import unplaced_quotes
from yat.study.file_problems import typed_problems
from yat.study.mastery.scheduler_fit import fit_scheduler
from yat.study.memory.lesson_digest import digest_unread
from yat.study.quality.sample_judging import judge_chosen
from yat.study.quality.sampling import replies_to_judge
from yat.study.study import Study
from yat.text.tokens import counted
from yat.warehouse.connection import Warehouse
from yat.warehouse.library import Library

DraftedUnit = dict[str, str]  # its title under `unit`, and what drafted it under `by`


def draft_map(jobs: EnvJobs, env: str) -> EnvResult[DraftedUnit]:
    return jobs.draft(env, _draft_unasked)


def _draft_unasked(study: Study) -> list[DraftedUnit]:
    return draft_ahead(study, unasked=True)


def report_maps(report: RunReport, results: Iterable[EnvResult[DraftedUnit]]) -> None:
    if drafted := gathered(results, report):
        report.summary.append(f"map: {counted(len(drafted), 'chapter')} drafted")


def envs_with_unread_lessons(jobs: EnvJobs) -> list[str]:
    """Rules need no job of their own: their facts are part of the fold."""
    return [env for env, progress in jobs.learner.state.envs.items() if jobs.has_model and progress.memory.unread]


def extract_facts(jobs: EnvJobs, env: str) -> EnvResult[int]:
    """What it makes is the number of facts from each lesson."""
    return jobs.do(env, digest_unread)


def report_facts(report: RunReport, results: Iterable[EnvResult[int]]) -> None:
    if counts := gathered(results, report):
        report.summary.append(f"memory: {counted(sum(counts), 'fact')} from {counted(len(counts), 'lesson')}")


def envs_with_replies_to_judge(jobs: EnvJobs) -> list[str]:
    if not (jobs.has_model and jobs.settings.judge_replies):
        return []
    with Warehouse(jobs.learner.warehouse.path).read() as connection:
        chosen = replies_to_judge(connection, jobs.learner.read_tail(connection), jobs.run.clock.today())
    return [env for env in jobs.learner.state.envs if any(one.reply.env == env for one in chosen)]


def judge_replies(jobs: EnvJobs, env: str) -> EnvResult[ReplyJudged]:
    return jobs.do(env, judge_chosen, jobs.settings.judge_model)


def report_verdicts(report: RunReport, results: Iterable[EnvResult[ReplyJudged]]) -> None:
    if verdicts := gathered(results, report):
        sampled, unscored = sum(one.sampled for one in verdicts), sum(one.score is None for one in verdicts)
        counts = {"in the sample": sampled, "marked as bad": len(verdicts) - sampled, "unscored": unscored}
        parts = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
        report.summary.append(f"judge: {counted(len(verdicts), 'verdict')} on the tutor's replies ({parts})")


def fit_reviews(jobs: EnvJobs) -> RunReport:
    with jobs.learner.warehouse.held_open():
        if not (fits := fit_scheduler(jobs.learner)):
            return RunReport()
    outcome = "fitted to" if any(fit.kept for fit in fits) else "left as it was, since a fit did no better on"
    return RunReport([f"scheduler: {outcome} {counted(fits[0].reviews, 'review')}"])


def check_env_files(jobs: EnvJobs) -> RunReport:
    """Warns of each slip in the files that the learner edits."""
    return RunReport(warnings=list(dict.fromkeys(_slips(jobs))))


def _slips(jobs: EnvJobs) -> Iterator[str]:
    learner = jobs.learner
    yield from learner.problems
    yield from typed_problems(learner.home, learner.envs)
    with Warehouse(learner.warehouse.path).held_open() as warehouse:
        for env in learner.envs:
            removed = learner.state.envs[env.name].course.removed_stems()
            try:
                unplaced = unplaced_quotes(Course(env, Library(env.name, warehouse.read), []), removed)
            except YatError as error:
                yield str(error)
                continue
            for quote in unplaced:
                yield f"{env.folder / 'map.toml'}: no passage has the quote {quote!r}, so its question cites no page."
