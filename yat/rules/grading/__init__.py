"""Decides whether an answer matches its key, and whether words are the learner's own."""
