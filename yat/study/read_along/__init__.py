"""Reading or watching a source, stretch by stretch."""
