"""Folders and archives of sources: what they hold, and how that has changed."""
