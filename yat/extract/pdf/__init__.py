"""Reads the lines of a PDF, from its text layer or by OCR."""
