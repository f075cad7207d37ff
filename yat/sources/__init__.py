"""Adds, replaces, versions and finds a learner's files."""
