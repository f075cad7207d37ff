"""Turns texts, pages and figures into what a template shows."""
