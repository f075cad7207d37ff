"""Gives an answer its verdict, and lets the learner dispute it."""
