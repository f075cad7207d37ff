"""Tells whether an answer names the same thing as a term."""
