"""Reads LaTeX source. Nothing in it is run, and no other file is opened."""
