"""The search index, and keyword lookup in it."""
