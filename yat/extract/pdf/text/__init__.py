"""Reads the text layer of a page: its characters, their runs and their lines."""
