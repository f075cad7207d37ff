"""A lesson, turn by turn."""
