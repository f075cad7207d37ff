"""Measures lookup on query sets."""
