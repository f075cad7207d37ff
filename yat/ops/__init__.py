"""Looks after a home: the doctor, schedules, export and import."""
