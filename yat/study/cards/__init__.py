"""Follows the flashcards in an env's sources, and finds what a lesson shows with one."""
