"""The steps of the nightly run, as the plain functions that the flows call."""
