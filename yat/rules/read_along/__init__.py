"""Cuts a source into stretches, and picks the questions on each."""
