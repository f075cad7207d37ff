"""Makes the warehouse's rows from records and sources."""
