"""Sources that are fetched from an address."""
