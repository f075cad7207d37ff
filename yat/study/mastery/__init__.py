"""Answering, disputing, grills, and the reports on where the learner stands."""
