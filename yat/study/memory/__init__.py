"""Keeping and reviewing facts, the profile, the notebook and flashcards."""
