"""Preparing for an exam: its chapters, the plan, the mock exam and the weak topics."""
