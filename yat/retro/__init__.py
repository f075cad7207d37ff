"""Looks back on recent lessons: the report, the improvement queue and proposals."""
