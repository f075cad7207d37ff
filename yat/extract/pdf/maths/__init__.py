"""Rebuilds formulas from where their glyphs stand, as far as that is certain."""
