"""A lesson in the browser: its thread, what is on its screen, and its buttons."""
