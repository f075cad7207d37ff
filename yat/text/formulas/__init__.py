"""Finds the LaTeX formulas in a text, and writes them as people read them."""
