"""Record types and the append-only journal."""
