"""Drafts points from what a textbook's author set: objectives, worked examples and exercises."""
