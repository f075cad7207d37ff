"""What the flows share: the publish, the limits on model calls, and what a run leaves in Prefect's UI."""
