"""What may stand in a research report or a diagram."""
