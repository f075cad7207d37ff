"""The checks on a reply that take a model."""
