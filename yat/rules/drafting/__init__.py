"""Makes points and questions from a source's text, and revises them when the text changes."""
