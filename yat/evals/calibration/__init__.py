"""Measures the reply judge against labels."""
