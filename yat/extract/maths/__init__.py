"""Writes the mathematics of every format as LaTeX."""
