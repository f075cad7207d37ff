"""Finds what each block is for, by headings, numbering, type and layout, whatever the format."""
