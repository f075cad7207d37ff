"""Drafts an env's course from its sources, and keeps the two in step."""
