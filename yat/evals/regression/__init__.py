"""The regression check: grades the suite, and compares it with a baseline."""
