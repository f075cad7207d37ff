"""The commands on envs, mastery, memory and the notebook."""
