"""The commands that open a lesson, and the terminal that it runs in."""
