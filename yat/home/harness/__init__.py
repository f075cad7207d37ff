"""Loads the harness: prompts, skills, the graph schema and eval cases."""
