"""Puts questions and reports into words, the same for the chat and for commands."""
