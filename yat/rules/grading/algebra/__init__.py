"""Reads typed mathematics and LaTeX, and tells whether two formulas say the same. Nothing is run as code."""
