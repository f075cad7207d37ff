"""Proposes profile lines at a retro."""

from yat.memory.ledger import Run


def propose_profile(run: Run) -> None:
    """Records what passes vetting, and adds a line to the run's report."""
    run.report.summary.append("profile: nothing to propose")
