"""Build, check, publish and read the DuckDB warehouse."""
