"""The batch jobs, as the plain functions that the flows wrap."""
