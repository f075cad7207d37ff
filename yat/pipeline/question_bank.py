"""The question_bank stage: prepares the questions of each active env's next lessons, so that no lesson waits."""

from yat.pipeline.consolidate import publish_new_records
from yat.pipeline.drafting import draft_in_each_env
from yat.pipeline.run_ledger import Run
from yat.records.kinds import RULES
from yat.study.mastery.question_bank import prepare_bank
from yat.text.tokens import counted


def fill_banks(run: Run) -> None:
    prepared = draft_in_each_env(run, prepare_bank)
    if not prepared:
        run.report.summary.append("question_bank: nothing new to prepare")
        return
    # In a nightly run, the stage before this one has just read the maps.
    passed = publish_new_records(run, maps_too=not run.is_stage).checks_passed
    # The rules stand in for the model while its batch is under way.
    answered = {point.subject for point in prepared if point.by != RULES}
    prepared = [point for point in prepared if point.by != RULES or point.subject not in answered]
    questions = sum(len(point.questions + point.added) for point in prepared)
    by_model = sum(len(point.added) for point in prepared if point.by != RULES)
    made = counted(questions, "question") + f" ({by_model} by the model)" * bool(by_model)
    run.report.summary.append(f"question_bank: {made} for {counted(len(prepared), 'point')}; {passed} checks passed")
