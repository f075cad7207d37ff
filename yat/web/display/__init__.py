"""Draws text, charts, pages and transcripts in the browser."""
