"""The nightly step in which the judge marks a sample of the model's replies."""

from yat.home.settings import load_settings
from yat.pipeline.model_jobs import in_each_env
from yat.pipeline.run_ledger import Run
from yat.study.quality.sample_judging import judge_chosen
from yat.study.quality.sampling import replies_to_judge
from yat.text.tokens import counted
from yat.warehouse.connection import Warehouse
from yat.warehouse.unpublished_records import read_tail


def judge_sample(run: Run) -> None:
    settings = load_settings(run.home)
    if settings.provider == "none" or not settings.judge_replies or not _has_replies_to_judge(run):
        return
    if verdicts := in_each_env(run, judge_chosen, active_only=False, model=settings.judge_model):
        sampled, unscored = sum(one.sampled for one in verdicts), sum(one.score is None for one in verdicts)
        counts = {"in the sample": sampled, "marked as bad": len(verdicts) - sampled, "unscored": unscored}
        parts = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
        run.report.summary.append(f"judge: {counted(len(verdicts), 'verdict')} on the tutor's replies ({parts})")


def _has_replies_to_judge(run: Run) -> bool:
    """Asked first, since on most nights the answer spares loading every env."""
    with Warehouse(run.home.warehouse).read() as connection:
        if not connection:
            return False
        return bool(replies_to_judge(connection, read_tail(connection, run.home.tracker), run.clock.today()))
