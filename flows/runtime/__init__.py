"""Starts Prefect, its servers and the processes in which the flows run."""
