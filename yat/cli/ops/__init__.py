"""The commands that serve, schedule and check a home."""
