"""From a file to pages, sections, tokens and quotes."""
