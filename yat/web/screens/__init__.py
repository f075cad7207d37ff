"""One module for each screen, with a template of the same name."""
