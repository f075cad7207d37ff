"""Traces of turns, and a judge's scores for the tutor's replies."""
