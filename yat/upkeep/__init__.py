"""Keeps a home running unattended: what is due, the entry for a scheduler, and the doctor."""
