"""Turns a PDF's lines into paragraphs, headings, tables, sections and page numbers."""
