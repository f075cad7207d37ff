"""Anki, DeepTutor, Figma and Google Docs."""
