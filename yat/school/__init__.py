"""Runs the nightly pipeline over a folder of many homes."""
