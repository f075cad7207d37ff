"""Reads a file of any supported format into a Document of pages, sections and blocks."""
