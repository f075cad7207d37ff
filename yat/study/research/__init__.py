"""Research reports and diagrams."""
