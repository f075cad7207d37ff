"""The capabilities, each of which can own a turn."""
