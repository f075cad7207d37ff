"""Reads HTML: saved web pages, and the markup inside EPUB and Word files."""
