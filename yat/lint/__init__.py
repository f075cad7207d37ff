"""Checks the harness and the envs, and names every problem by its file and line."""
