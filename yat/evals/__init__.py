"""Measures the rules against rows that people labelled."""
