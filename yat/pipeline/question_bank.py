"""The question_bank stage: prepares the questions of each active env's next lessons, so that no lesson waits."""

from collections.abc import Iterable, Sequence

from yat.pipeline.model_jobs import EnvJobs, EnvResult, gathered
from yat.pipeline.run_ledger import RunReport
from yat.records.kinds import RULES, QuestionsPrepared
from yat.study.mastery.question_bank import prepare_bank
from yat.text.tokens import counted


def fill_bank(jobs: EnvJobs, env: str) -> EnvResult[QuestionsPrepared]:
    return jobs.draft(env, prepare_bank)


def report_banks(report: RunReport, results: Iterable[EnvResult[QuestionsPrepared]]) -> None:
    report.summary.append(f"question_bank: {in_words(gathered(results, report))}")


def in_words(prepared: Sequence[QuestionsPrepared]) -> str:
    if not prepared:
        return "nothing new to prepare"
    # The rules stand in for the model while its batch is under way.
    answered = {point.subject for point in prepared if point.by != RULES}
    prepared = [point for point in prepared if point.by != RULES or point.subject not in answered]
    questions = sum(len(point.questions + point.added) for point in prepared)
    by_model = sum(len(point.added) for point in prepared if point.by != RULES)
    made = counted(questions, "question") + f" ({by_model} by the model)" * bool(by_model)
    return f"{made} for {counted(len(prepared), 'point')}"
