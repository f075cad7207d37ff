"""A module for each page, with one function that draws it."""
