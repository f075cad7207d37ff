"""Reads commits from a local Git repository or from GitHub."""
