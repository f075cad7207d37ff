"""A project's plan, its files, and the check of its evidence."""
