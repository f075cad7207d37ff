"""A reader for each format other than HTML and PDF."""
