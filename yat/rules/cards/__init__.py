"""Flashcards as points: their edits, and the history that they bring with them."""
