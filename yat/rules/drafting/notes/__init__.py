"""Drafts from a learner's own notes: the terms that they define, and the order that their links imply."""
