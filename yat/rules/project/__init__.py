"""A project's sub-tasks and the evidence for them, and the steps of a problem."""
