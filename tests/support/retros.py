"""Runs the retro's stages as plain functions, with no Prefect."""

from yat.cli.app import lint_harness
from yat.pipeline.run_ledger import recorded_run
from yat.retro.reflector import draft_proposals
from yat.retro.report import hold_retro

QUEUE = "improvement-queue.md"


def retro(learner):
    with recorded_run(learner.home, "retro") as run:
        hold_retro(run)
        draft_proposals(run, lint_harness)
    return run.report.or_raise()


def report(learner, day):
    return (learner.home.retros / f"2027-03-{day:02}.md").read_text()


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


TERMS = ("wasp", "propolis", "swarm")  # rules cannot call any other word wrong, so the learner does


def miss_on(learner, *days, answer="wasp"):
    """The first question, which comes back after each miss. Two days of that make a stuck point."""
    for day in days:
        learner.on(day).chat(answer, *["n"] * (answer not in TERMS))
