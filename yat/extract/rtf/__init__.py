"""Reads Rich Text Format, as WordPad, TextEdit, Word and LibreOffice save it."""
