"""What a retro finds in a run of lessons, and how its report reads."""
