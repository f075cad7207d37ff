"""How golden cases are checked, and how scores are compared."""
