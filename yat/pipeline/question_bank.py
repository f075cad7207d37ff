"""Gets each active env ready for its next lessons, so that none waits: the coming chapters, and their questions."""

from functools import partial

from yat.pipeline.model_jobs import in_each_env
from yat.pipeline.run_ledger import Run
from yat.records.kinds import RULES
from yat.study.drafting.chapter_points import draft_ahead
from yat.study.mastery.question_bank import prepare_bank
from yat.text.tokens import counted
from yat.warehouse.load.records import load_and_check
from yat.warehouse.publish import publishing


def draft_maps(run: Run) -> None:
    if drafted := in_each_env(run, partial(draft_ahead, unasked=True)):
        run.report.summary.append(f"map: {counted(len(drafted), 'chapter')} drafted")


def fill_banks(run: Run) -> None:
    prepared = in_each_env(run, prepare_bank)
    if not prepared:
        run.report.summary.append("question_bank: nothing new to prepare")
        return
    with publishing(run.home, run.clock) as staged:
        # As a stage of a night, the one before has just read the maps.
        passed = load_and_check(staged, run.home, run.checks, maps_too=not run.is_stage).checks_passed
    # The rules stand in for the model while its batch is under way.
    answered = {point.subject for point in prepared if point.by != RULES}
    prepared = [point for point in prepared if point.by != RULES or point.subject not in answered]
    questions = sum(len(point.questions + point.added) for point in prepared)
    by_model = sum(len(point.added) for point in prepared if point.by != RULES)
    made = counted(questions, "question") + f" ({by_model} by the model)" * bool(by_model)
    run.report.summary.append(f"question_bank: {made} for {counted(len(prepared), 'point')}; {passed} checks passed")
