"""Reads numbers with their units, and tells whether two are the same amount."""
