"""Flashcards: how a source holds one, and the readers of Anki's packages and of two-column text."""
