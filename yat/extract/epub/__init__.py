"""Reads an EPUB, and cuts its markup into the pages that the web app shows."""
